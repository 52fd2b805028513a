#ifndef RUNNEL_API_SERVING_TRANSPORT_HTTP_CONNECTION_H_
#define RUNNEL_API_SERVING_TRANSPORT_HTTP_CONNECTION_H_

#include <atomic>
#include <chrono>
#include <memory>
#include <string>
#include <unordered_set>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "api/serving/core/byte_budget.h"
#include "api/serving/core/scheduler.h"
#include "api/serving/protocol/http.h"
#include "api/serving/transport/event_loop.h"
#include "api/serving/transport/request_parser.h"
#include "api/serving/transport/transport_options.h"
#include "boost/asio/ip/tcp.hpp"

namespace runnel::serving {

// Answers one client's requests in turn. Each step starts the next, so only one thread at a time is
// at work on it. What is waiting for the client keeps it alive.
class HttpConnection : public std::enable_shared_from_this<HttpConnection> {
 public:
  using Socket = boost::asio::basic_stream_socket<boost::asio::ip::tcp,
                                                  boost::asio::io_context::executor_type>;

  // What a server's connections have in common.
  struct Group {
    const TransportOptions options;
    const std::chrono::milliseconds request_timeout;  // Zero for none.
    const HttpHandler& handler;
    Scheduler& scheduler;
    ByteBudget& budget;
    std::atomic<bool> is_draining = false;
    absl::Mutex mutex = {};
    std::unordered_set<HttpConnection*> members ABSL_GUARDED_BY(mutex) = {};
  };

  HttpConnection(Group& group, EventLoop& loop, Socket socket);
  ~HttpConnection();

  void Start() { Read(); }
  // Answers with the reason, and closes.
  void TurnAway(const absl::Status& reason, int code);

  // Another thread may call these two while it holds the group's mutex.
  // Ends a wait for the client that has gone on too long, and a run whose client has left.
  void Inspect(Clock::time_point now);
  void Abort();

 private:
  enum class Phase : uint8_t { kIdle, kReceiving, kRunning, kSending };

  void Enter(Phase phase);
  void CountProgress(size_t bytes);
  void Read();
  void OnRead(const boost::system::error_code& error, size_t count);
  void Parse();
  void Dispatch();
  void Send(HttpResponse response);
  void Write();
  void OnSent();
  void ReadNextRequest();
  void Linger();

  Group& group_;
  EventLoop& loop_;
  Socket socket_;
  const int descriptor_;
  RequestParser parser_;
  const std::unique_ptr<char[]> buffer_;
  size_t buffered_ = 0;
  ByteBudget::Share share_;
  std::string head_, body_;  // Of the reply.
  size_t written_ = 0;
  bool will_close_ = false;
  bool was_refused_ = false;

  std::atomic<Phase> phase_ = Phase::kIdle;
  // Bytes that move advance this, but never past the present.
  std::atomic<Clock::time_point> since_ = Clock::now();
  std::atomic<bool> is_cancelled_ = false;
  std::atomic<bool> has_stalled_ = false;
};

}  // namespace runnel::serving

#endif  // RUNNEL_API_SERVING_TRANSPORT_HTTP_CONNECTION_H_
