#include "api/serving/transport/request_parser.h"

#include <optional>

#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "boost/beast/http/basic_parser.hpp"
#include "framework/base/errors.h"

namespace runnel::serving {
namespace {

namespace http = boost::beast::http;
using boost::beast::error_code;
using Text = boost::beast::string_view;

// Keeps only the headers that matter, where Beast's own parser would allocate each.
class Collector final : public http::basic_parser<true> {
 public:
  explicit Collector(size_t max_body_bytes) {
    header_limit(kMaxHeaderBytes);
    body_limit(max_body_bytes);
    eager(true);
  }

  HttpRequest request;
  bool expects_continue = false;

 private:
  void on_request_impl(http::verb /*verb*/, Text method, Text target, int /*version*/,
                       error_code& /*error*/) override {
    request.method = method;
    request.target = target;
  }
  void on_field_impl(http::field field, Text name, Text value, error_code& error) override {
    if (field == http::field::host) {
      request.host = value;
    } else if (field == http::field::origin) {
      request.origin = value;
    } else if (field == http::field::content_encoding) {
      request.content_encoding = value;
    } else if (field == http::field::expect) {
      expects_continue = absl::EqualsIgnoreCase(value, "100-continue");
    } else if (field == http::field::transfer_encoding) {
      // Under any other coding, the body would be taken for the next request.
      if (!absl::EqualsIgnoreCase(value, "chunked")) error = http::error::bad_transfer_encoding;
    } else if (absl::EqualsIgnoreCase(name, "Inference-Header-Content-Length")) {
      request.inference_header_length = value;
    }
  }
  void on_body_init_impl(const boost::optional<uint64_t>& length, error_code& /*error*/) override {
    // A client's mere word reserves little.
    request.body.reserve(std::min<uint64_t>(length.value_or(0), 1 << 20));
  }
  size_t on_body_impl(Text bytes, error_code& /*error*/) override {
    request.body.append(bytes.data(), bytes.size());
    return bytes.size();
  }
  size_t on_chunk_body_impl(uint64_t /*left*/, Text bytes, error_code& error) override {
    return on_body_impl(bytes, error);
  }
  void on_response_impl(int /*code*/, Text /*reason*/, int /*version*/,
                        error_code& /*error*/) override {}
  void on_trailer_field_impl(http::field /*field*/, Text /*name*/, Text /*value*/,
                             error_code& /*error*/) override {}
  void on_header_impl(error_code& /*error*/) override {}
  void on_chunk_header_impl(uint64_t /*size*/, Text /*extensions*/,
                            error_code& /*error*/) override {}
  void on_finish_impl(error_code& /*error*/) override {}
};

}  // namespace

struct RequestParser::State {
  const size_t max_body_bytes;
  std::optional<Collector> collector = {};
};

RequestParser::RequestParser(size_t max_body_bytes)
    : state_(std::make_unique<State>(max_body_bytes)) {
  Reset();
}

RequestParser::~RequestParser() = default;

void RequestParser::Reset() { state_->collector.emplace(state_->max_body_bytes); }

absl::StatusOr<size_t> RequestParser::Feed(std::string_view bytes) {
  Collector& collector = *state_->collector;
  // Some clients send a line's end after a body.
  size_t taken = collector.got_some() ? 0 : std::min(bytes.find_first_not_of("\r\n"), bytes.size());
  if (taken == bytes.size()) return taken;
  error_code error;
  taken +=
      collector.put(boost::asio::const_buffer(bytes.data() + taken, bytes.size() - taken), error);
  if (error == http::error::body_limit) {
    return absl::OutOfRangeError(
        absl::StrFormat("the body is over the limit of %d MiB, which --max_request_mb sets",
                        state_->max_body_bytes >> 20));
  }
  const bool needs_more = error == http::error::need_more;
  if (error == http::error::header_limit || (needs_more && bytes.size() - taken >= kMaxHeaderBytes))
    return absl::OutOfRangeError(
        absl::StrFormat("a header is over the limit of %d KiB", kMaxHeaderBytes >> 10));
  if (error && !needs_more)
    return InvalidArgument("the request is not HTTP/1: %s", error.message());
  return taken;
}

bool RequestParser::has_header() const { return state_->collector->is_header_done(); }
bool RequestParser::is_done() const { return state_->collector->is_done(); }
HttpRequest& RequestParser::request() { return state_->collector->request; }
bool RequestParser::keeps_alive() const { return state_->collector->keep_alive(); }
bool RequestParser::TakeExpectation() {
  return std::exchange(state_->collector->expects_continue, false);
}

}  // namespace runnel::serving
