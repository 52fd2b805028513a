#include "api/serving/transport/http_connection.h"

#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cstring>

#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "api/engine/guard.h"
#include "boost/asio/post.hpp"
#include "boost/asio/steady_timer.hpp"
#include "boost/beast/http/status.hpp"
#include "framework/base/errors.h"

namespace runnel::serving {
namespace {

namespace asio = boost::asio;
using boost::system::error_code;
using namespace std::chrono_literals;

// A request or a reply may fall this far behind a pace of one byte in kTimePerByte.
constexpr std::chrono::seconds kMaxStall = 30s;
constexpr std::chrono::microseconds kTimePerByte = 250us;
// A client that is busy sends its next request within this time, and is then told to close.
constexpr std::chrono::milliseconds kIdleWhileDraining = 250ms;
// A client that repeats a refused request at once would otherwise take the time of those that run.
constexpr std::chrono::milliseconds kPauseAfterRefusal = 100ms;

}  // namespace

HttpConnection::HttpConnection(Group& group, EventLoop& loop, Socket socket)
    : group_(group),
      loop_(loop),
      socket_(std::move(socket)),
      descriptor_(socket_.native_handle()),
      parser_(group.options.max_request_bytes),
      buffer_(std::make_unique_for_overwrite<char[]>(kMaxHeaderBytes)),
      share_(group.budget) {
  error_code ignored;
  socket_.non_blocking(true, ignored);
  socket_.set_option(asio::ip::tcp::no_delay(true), ignored);
  const absl::MutexLock lock(group_.mutex);
  group_.members.insert(this);
}

HttpConnection::~HttpConnection() {
  // Under the lock, Inspect cannot see a descriptor that has been reused, and the server cannot
  // destroy the loop while the socket is leaving it.
  const absl::MutexLock lock(group_.mutex);
  group_.members.erase(this);
  error_code ignored;
  socket_.close(ignored);
}

void HttpConnection::Inspect(Clock::time_point now) {
  const Phase phase = phase_.load(std::memory_order_acquire);
  const Clock::duration age = now - since_.load(std::memory_order_relaxed);
  if (phase == Phase::kRunning) {
    pollfd state = {descriptor_, POLLRDHUP, 0};
    if (age > 10ms && poll(&state, 1, 0) > 0) is_cancelled_ = true;
  } else if (phase == Phase::kIdle) {
    if (age > (group_.is_draining ? kIdleWhileDraining : group_.options.idle_timeout))
      shutdown(descriptor_, SHUT_RD);
  } else if (age > std::min(kMaxStall, group_.options.idle_timeout)) {
    has_stalled_ = true;
    shutdown(descriptor_, phase == Phase::kReceiving ? SHUT_RD : SHUT_RDWR);
  }
}

void HttpConnection::Abort() {
  is_cancelled_ = has_stalled_ = true;
  shutdown(descriptor_, SHUT_RDWR);
}

void HttpConnection::Enter(Phase phase) {
  since_.store(Clock::now(), std::memory_order_relaxed);
  phase_.store(phase, std::memory_order_release);
}

void HttpConnection::CountProgress(size_t bytes) {
  const Clock::time_point paced =
      since_.load(std::memory_order_relaxed) + kTimePerByte * static_cast<int64_t>(bytes);
  since_.store(std::min(paced, Clock::now()), std::memory_order_relaxed);
}

void HttpConnection::Read() {
  socket_.async_read_some(asio::buffer(buffer_.get() + buffered_, kMaxHeaderBytes - buffered_),
                          [self = shared_from_this()](const error_code& error, size_t count) {
                            self->OnRead(error, count);
                          });
}

void HttpConnection::OnRead(const error_code& error, size_t count) {
  if (has_stalled_.exchange(false))
    return TurnAway(absl::DeadlineExceededError("the request arrived too slowly"), 408);
  if (error) return;
  buffered_ += count;
  if (phase_.load(std::memory_order_relaxed) == Phase::kReceiving) CountProgress(count);
  Parse();
}

void HttpConnection::Parse() {
  size_t taken = 0;
  const absl::Status status = Guard([&]() -> absl::Status {
    ASSIGN_OR_RETURN(taken, parser_.Feed({buffer_.get(), buffered_}));
    // A request that came in one piece takes no more than the connection's own buffer does.
    const bool is_small = parser_.is_done() && parser_.request().body.size() <= taken;
    return is_small ? absl::OkStatus() : share_.Grow(taken);
  });
  if (!status.ok())
    return TurnAway(status, absl::IsOutOfRange(status)          ? 413
                            : absl::IsResourceExhausted(status) ? 429
                                                                : 400);
  buffered_ -= taken;
  std::memmove(buffer_.get(), buffer_.get() + taken, buffered_);
  if (parser_.is_done()) return Dispatch();
  const bool has_begun = buffered_ > 0 || !parser_.request().method.empty();
  if (has_begun && phase_.load(std::memory_order_relaxed) == Phase::kIdle) Enter(Phase::kReceiving);
  if (parser_.has_header() && parser_.TakeExpectation()) {
    constexpr std::string_view kContinue = "HTTP/1.1 100 Continue\r\n\r\n";
    error_code ignored;
    if (socket_.write_some(asio::buffer(kContinue), ignored) != kContinue.size()) return;
  }
  Read();
}

void HttpConnection::TurnAway(const absl::Status& reason, int code) {
  will_close_ = true;
  parser_.request().arrival = Clock::now();
  HttpResponse response = group_.handler.Refuse(parser_.request(), reason);
  response.code = code;
  Send(std::move(response));
}

void HttpConnection::Dispatch() {
  Enter(Phase::kRunning);
  HttpRequest& request = parser_.request();
  request.arrival = since_.load(std::memory_order_relaxed);
  will_close_ = !parser_.keeps_alive();
  RunLimits limits = {.cancelled = &is_cancelled_};
  if (group_.request_timeout.count() > 0)
    limits.deadline = request.arrival + group_.request_timeout;
  if (loop_.is_own_thread() && group_.handler.IsQuick(request)) {
    const EventLoop::InlineRun run(loop_);
    return Send(group_.handler.Handle(request, limits));
  }
  const absl::Status admitted = Guard([&] {
    return group_.scheduler.Submit(limits.deadline, [this, self = shared_from_this(), limits] {
      const absl::Status stop = limits.Check();
      Send(stop.ok() ? group_.handler.Handle(parser_.request(), limits)
                     : group_.handler.Refuse(parser_.request(), stop));
    });
  });
  if (admitted.ok()) return;
  was_refused_ = true;
  Send(group_.handler.Refuse(request, admitted));
}

void HttpConnection::Send(HttpResponse response) {
  namespace http = boost::beast::http;
  will_close_ = will_close_ || group_.is_draining;
  const std::string_view reason = http::obsolete_reason(static_cast<http::status>(response.code));
  head_.clear();
  absl::StrAppend(&head_, "HTTP/1.1 ", response.code, " ", reason,
                  "\r\nContent-Type: ", response.content_type,
                  "\r\nContent-Length: ", response.body.size(),
                  will_close_ ? "\r\nConnection: close\r\n" : "\r\nConnection: keep-alive\r\n",
                  response.headers, "\r\n");
  if (parser_.request().method != "HEAD") body_ = std::move(response.body);
  parser_.Reset();
  written_ = 0;
  Write();
}

void HttpConnection::Write() {
  const std::array<asio::const_buffer, 2> rest = {
      asio::buffer(head_) + written_,
      asio::buffer(body_) + (std::max(written_, head_.size()) - head_.size())};
  error_code error;
  const size_t count = socket_.write_some(rest, error);
  if (error && error != asio::error::would_block) return;
  written_ += count;
  if (written_ == head_.size() + body_.size()) return OnSent();
  if (phase_.load(std::memory_order_relaxed) != Phase::kSending) Enter(Phase::kSending);
  CountProgress(count);
  share_.Set(body_.size());
  socket_.async_wait(Socket::wait_write, [self = shared_from_this()](const error_code& failure) {
    if (!failure) self->Write();
  });
}

void HttpConnection::OnSent() {
  std::string().swap(body_);
  share_.Set(0);
  Enter(Phase::kIdle);
  if (will_close_) {
    shutdown(descriptor_, SHUT_WR);
    if (!group_.is_draining) Enter(Phase::kSending);
    return Linger();
  }
  if (!std::exchange(was_refused_, false)) return ReadNextRequest();
  const auto timer = std::make_shared<asio::steady_timer>(loop_.context(), kPauseAfterRefusal);
  timer->async_wait(
      [timer, self = shared_from_this()](const error_code& /*error*/) { self->ReadNextRequest(); });
}

void HttpConnection::ReadNextRequest() {
  if (buffered_ == 0) return Read();
  asio::post(loop_.context(), [self = shared_from_this()] { self->Parse(); });
}

// Closing a socket with unread bytes resets it, and the client may then lose the reply.
void HttpConnection::Linger() {
  socket_.async_read_some(asio::buffer(buffer_.get(), kMaxHeaderBytes),
                          [self = shared_from_this()](const error_code& error, size_t /*count*/) {
                            if (!error && !self->has_stalled_) self->Linger();
                          });
}

}  // namespace runnel::serving
