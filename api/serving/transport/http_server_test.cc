#include "api/serving/transport/http_server.h"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <future>
#include <thread>

#include "absl/strings/str_cat.h"
#include "testing/expect.h"

namespace runnel::serving {
namespace {

using namespace std::chrono_literals;

// Echoes the body. A target with "wait" in it first waits for `gate` to open, and one with "slow"
// in it goes to the scheduler.
struct Echo final : HttpHandler {
  bool IsQuick(const HttpRequest& request) const override {
    return request.target.find("slow") == std::string::npos;
  }
  HttpResponse Handle(const HttpRequest& request, const RunLimits& limits) const override {
    if (request.target.find("wait") != std::string::npos) {
      ++waiting;
      while (!gate && limits.Check().ok()) std::this_thread::sleep_for(1ms);
      --waiting;
    }
    return {.body = "<" + request.body + ">"};
  }
  HttpResponse Refuse(const HttpRequest& /*request*/, const absl::Status& reason) const override {
    return ErrorResponse(reason);
  }

  mutable std::atomic<int> waiting = 0;
  std::atomic<bool> gate = false;
};

class Client {
 public:
  Client(int port, std::string_view bytes) {
    const sockaddr_in address = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
    const timeval patience = {20, 0};
    setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
    EXPECT_EQ(connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof(address)), 0);
    Send(bytes);
  }
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client() { close(socket_); }

  void Send(std::string_view bytes) const {
    send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
  }
  // Up to `end`, or until the server closes.
  std::string Read(std::string_view end = "") const {
    std::string text;
    char bytes[1 << 16];
    for (ssize_t count = 0; (end.empty() || !text.ends_with(end)) &&
                            (count = recv(socket_, bytes, sizeof(bytes), 0)) > 0;)
      text.append(bytes, count);
    return text;
  }

 private:
  const int socket_ = socket(AF_INET, SOCK_STREAM, 0);
};

std::string Post(std::string_view target, std::string_view body = "") {
  return absl::StrCat("POST ", target, " HTTP/1.1\r\nContent-Length: ", body.size(), "\r\n\r\n",
                      body);
}

class HttpServerTest : public testing::Test {
 protected:
  int Start(int max_connections = 100, std::chrono::seconds idle_timeout = 60s) {
    server_ = HttpServer::Start({"127.0.0.1", 8 << 20, max_connections, idle_timeout}, {}, echo_,
                                scheduler_, budget_)
                  .value();
    return server_->port();
  }
  bool Awaits(int count) const {
    for (const auto end = Clock::now() + 20s; echo_.waiting != count && Clock::now() < end;)
      std::this_thread::sleep_for(1ms);
    return echo_.waiting == count;
  }

  Echo echo_;
  ByteBudget budget_{10 << 20};
  Scheduler scheduler_{{.threads = 1, .max_wait = 0s}};
  std::unique_ptr<HttpServer> server_;
};

TEST_F(HttpServerTest, AnswersPipelinedChunkedAndLargeRequestsInOrder) {
  const int port = Start();
  const std::string chunked =
      "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1\r\nc\r\n2\r\nde\r\n0\r\n\r\n";
  const Client client(port, Post("/slow", "a") + "\r\n" + Post("/", "b"));
  for (const char& byte : chunked) client.Send({&byte, 1});
  const std::string replies = client.Read("<cde>");
  EXPECT_LT(replies.find("<a>"), replies.find("<b>"));
  EXPECT_TRUE(replies.ends_with("<cde>")) << replies;
  const std::string large(7 << 20, 'x');
  for (int i = 0; i < 2; ++i) {
    client.Send(Post("/slow", large));
    EXPECT_TRUE(client.Read(">").ends_with("<" + large + ">"));
  }
}

TEST_F(HttpServerTest, AsksForTheBodyOrRefusesItBeforehand) {
  const int port = Start();
  const std::string head = "POST / HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: ";
  const Client small(port, head + "1\r\n\r\n");
  EXPECT_EQ(small.Read("\r\n\r\n"), "HTTP/1.1 100 Continue\r\n\r\n");
  small.Send("a");
  EXPECT_CONTAINS(small.Read(">"), "<a>");
  EXPECT_CONTAINS(Client(port, head + "99999999999\r\n\r\n").Read(), "HTTP/1.1 413");
}

TEST_F(HttpServerTest, SaysWhyItClosesOnABadRequest) {
  const int port = Start();
  EXPECT_CONTAINS(Client(port, "hello\r\n\r\n").Read(), "the request is not HTTP/1");
  EXPECT_CONTAINS(Client(port, "POST / HTTP/1.1\r\nTransfer-Encoding: gzip\r\n\r\n").Read(),
                  " 400 ");
  EXPECT_CONTAINS(Client(port, "GET /" + std::string(50000, 'a')).Read(), "limit of 32 KiB");
  ByteBudget::Share others(budget_);
  others.Set(10 << 20);
  EXPECT_CONTAINS(Client(port, Post("/", std::string(100000, 'a'))).Read(), " 429 ");
}

TEST_F(HttpServerTest, ARunThatProvesLongBlocksNoOtherAndEndsWhenItsClientLeaves) {
  const int port = Start();
  // Just after a long run on the loop's thread, the second thread may still read a request, and
  // would queue it behind a slow one. So the slow one comes first.
  for (const char* target : {"/slow/wait", "/wait"}) {
    {
      const Client stuck(port, Post(target));
      ASSERT_TRUE(Awaits(1));
      EXPECT_CONTAINS(Client(port, "GET / HTTP/1.0\r\n\r\n").Read(), "HTTP/1.1 ");
    }
    EXPECT_TRUE(Awaits(0));
  }
}

TEST_F(HttpServerTest, LimitsConnectionsAndTheirTime) {
  const int port = Start(/*max_connections=*/2, /*idle_timeout=*/1s);
  const Client idle(port, ""), stalled(port, "POST / HT");
  EXPECT_CONTAINS(Client(port, Post("/")).Read(), "503 Service Unavailable");
  EXPECT_CONTAINS(stalled.Read(), "408 Request Timeout");
  EXPECT_EQ(idle.Read(), "");
}

TEST_F(HttpServerTest, ADrainAnswersWhatHasBegun) {
  const int port = Start();
  const Client idle(port, ""), busy(port, Post("/slow/wait", "a"));
  ASSERT_TRUE(Awaits(1));
  auto drained = std::async(std::launch::async, [&] { server_->Drain(Clock::now() + 1h); });
  EXPECT_EQ(idle.Read(), "");
  echo_.gate = true;
  EXPECT_CONTAINS(busy.Read(), "Connection: close\r\n\r\n<a>");
}

}  // namespace
}  // namespace runnel::serving
