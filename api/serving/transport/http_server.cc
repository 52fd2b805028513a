#include "api/serving/transport/http_server.h"

#include <poll.h>

#include <thread>
#include <vector>

#include "absl/synchronization/mutex.h"
#include "api/engine/guard.h"
#include "api/serving/transport/event_loop.h"
#include "api/serving/transport/http_connection.h"
#include "boost/asio/ip/tcp.hpp"
#include "boost/asio/ip/v6_only.hpp"
#include "framework/base/errors.h"

namespace runnel::serving {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;

// How often the connections are inspected.
constexpr std::chrono::milliseconds kTick{25};
// Past the limit of connections, this many more at a time are told why they are closed.
constexpr size_t kMaxTurnedAway = 256;

class AsioServer final : public HttpServer {
 public:
  AsioServer(const TransportOptions& common, const Options& options, const HttpHandler& handler,
             Scheduler& scheduler, ByteBudget& budget)
      : group_{common, options.request_timeout, handler, scheduler, budget},
        loops_(options.threads),
        acceptor_(loops_.front().context()) {}

  ~AsioServer() override {
    if (!watcher_.joinable()) return;
    Drain(Clock::now());
    is_stopping_ = true;
    watcher_.join();
    while (ForEachConnection([](HttpConnection& connection) { connection.Abort(); }) > 0)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }

  absl::Status Listen(int port) {
    const std::string& host = group_.options.host;
    error_code error;
    if (host.empty()) {
      error = Bind(tcp::endpoint(tcp::v6(), port));
      if (error) error = Bind(tcp::endpoint(tcp::v4(), port));
    } else {
      tcp::resolver resolver(loops_.front().context());
      for (const auto& entry :
           resolver.resolve(host, std::to_string(port), tcp::resolver::passive, error)) {
        error = Bind(entry.endpoint());
        if (!error || error == asio::error::address_in_use) break;
      }
    }
    if (error) {
      return FailedPrecondition(
          "cannot serve HTTP on %s: %s; choose another --rest_api_port or --host",
          AddressOf(host, port), error.message());
    }
    port_ = acceptor_.local_endpoint().port();
    watcher_ = std::thread([this] { Watch(); });
    return absl::OkStatus();
  }

  int port() const override { return port_; }

  void Drain(Clock::time_point deadline) override {
    group_.is_draining = true;
    while (is_listening_ || (Connections() > 0 && Clock::now() < deadline))
      std::this_thread::sleep_for(kTick);
  }

 private:
  error_code Bind(const tcp::endpoint& endpoint) {
    error_code error;
    if (acceptor_.is_open()) acceptor_.close();
    acceptor_.open(endpoint.protocol(), error);
    if (!error) acceptor_.set_option(tcp::acceptor::reuse_address(true), error);
    if (!error && endpoint.address().is_v6()) acceptor_.set_option(asio::ip::v6_only(false), error);
    if (!error) acceptor_.non_blocking(true, error);
    if (!error) acceptor_.bind(endpoint, error);
    if (!error) acceptor_.listen(4096, error);
    return error;
  }

  // Returns how many there are.
  template <typename Visitor>
  size_t ForEachConnection(Visitor visit) {
    const absl::MutexLock lock(group_.mutex);
    for (HttpConnection* connection : group_.members) visit(*connection);
    return group_.members.size();
  }

  size_t Connections() {
    const absl::MutexLock lock(group_.mutex);
    return group_.members.size();
  }

  void Watch() {
    for (Clock::time_point inspected = Clock::now(); !is_stopping_;) {
      pollfd listener = {acceptor_.native_handle(), POLLIN, 0};
      poll(&listener, 1, kTick.count());
      if (is_listening_) {
        // Clients that connected before the drain began are still answered.
        const bool is_last_round = group_.is_draining;
        Guard([&] { return AcceptWaiting(); }).IgnoreError();
        if (is_last_round) acceptor_.close();
        is_listening_ = !is_last_round;
      }
      if (const Clock::time_point now = Clock::now(); now - inspected >= kTick) {
        ForEachConnection([&](HttpConnection& connection) { connection.Inspect(now); });
        inspected = now;
      }
    }
  }

  absl::Status AcceptWaiting() {
    const auto limit = static_cast<size_t>(group_.options.max_connections);
    for (const Clock::time_point end = Clock::now() + kTick; Clock::now() < end;) {
      EventLoop& loop = loops_[accepted_ % loops_.size()];
      error_code error;
      HttpConnection::Socket socket = acceptor_.accept(loop.context(), error);
      if (error == asio::error::would_block) break;
      // Without a descriptor to spare, the client stays in the backlog, and poll would not wait.
      if (error) std::this_thread::sleep_for(kTick);
      const size_t others = Connections();
      if (error || others >= limit + kMaxTurnedAway) continue;
      ++accepted_;
      const auto connection = std::make_shared<HttpConnection>(group_, loop, std::move(socket));
      if (others < limit) {
        connection->Start();
      } else {
        connection->TurnAway(ResourceExhausted("the server has its limit of %d connections", limit),
                             503);
      }
    }
    return absl::OkStatus();
  }

  HttpConnection::Group group_;
  std::vector<EventLoop> loops_;
  tcp::acceptor acceptor_;
  int port_ = 0;
  size_t accepted_ = 0;
  std::atomic<bool> is_listening_ = true, is_stopping_ = false;
  std::thread watcher_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::Start(const TransportOptions& common,
                                                              const Options& options,
                                                              const HttpHandler& handler,
                                                              Scheduler& scheduler,
                                                              ByteBudget& budget) {
  auto server = std::make_unique<AsioServer>(common, options, handler, scheduler, budget);
  RETURN_IF_ERROR(server->Listen(options.port));
  return server;
}

}  // namespace runnel::serving
