#include "api/serving/protocol/rest_api.h"

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "api/serving/protocol/fake_backend.h"
#include "testing/expect.h"

namespace runnel::serving {
namespace {

using namespace std::string_literals;

class RestApiTest : public testing::Test {
 protected:
  // The body, after the code if that is not 200.
  std::string Send(const HttpRequest& request) {
    const HttpResponse response = api_.Handle(request, {});
    const std::string body(absl::StripTrailingAsciiWhitespace(response.body));
    return response.code == 200 ? body : absl::StrCat(response.code, " ", body);
  }
  std::string Get(const std::string& target) { return Send({"GET", target}); }
  std::string Post(const std::string& verb, const std::string& body) {
    return Send({"POST", "/v1/models/m" + verb, body});
  }
  std::string Echo(const std::string& signature, const std::string& value) {
    return Post(":predict",
                R"({"signature_name": ")" + signature + R"(", "inputs": )" + value + "}");
  }
  std::string Rows(const std::string& rows) {
    return Post(":predict", R"({"signature_name": "pair", "instances": [)" + rows + "]}");
  }
  std::string Infer(const std::string& input, const std::string& raw = "") {
    const std::string json = R"({"inputs": [{"name": "x", "datatype": "FP32", )" + input + "}]}";
    return Send({.method = "POST",
                 .target = "/v2/models/m/infer",
                 .body = json + raw,
                 .inference_header_length = absl::StrCat(json.size())});
  }

  FakeBackend fake_;
  RestApi api_{fake_.backend};
};

TEST_F(RestApiTest, PredictsByRowsAndByColumns) {
  EXPECT_EQ(Post(":predict", R"({"instances": [1, 2.5]} and more)"),
            R"({"predictions": [1.0, 2.5]})");
  EXPECT_EQ(Post(":predict", R"({"instances": [{"x": [1]}]})"), R"({"predictions": [[1.0]]})");
  EXPECT_EQ(Post(":predict", R"({"inputs": {"x": 5, "other": null}})"), R"({"outputs": 5.0})");
  EXPECT_EQ(Rows(R"({"a": [1, 2], "text": "b"}, {"text": {"b64": "/w=="}, "a": [3, 4]})"),
            R"({"predictions": [{"b": [1, 2], "text_bytes": {"b64":"Yg=="}}, )"
            R"({"b": [3, 4], "text_bytes": {"b64":"/w=="}}]})");
  EXPECT_EQ(Echo("pair", R"({"a": 1, "text": []})"), R"({"outputs": {"b": 1, "text_bytes": []}})");
}

TEST_F(RestApiTest, ValuesComeBackExactly) {
  for (const auto& [signature, value] : std::vector<std::pair<std::string, std::string>>{
           {"", "[NaN, Infinity, -Infinity, 0.333333343, 3e-05]"},
           {"float64", "0.33333333333333331"},
           {"float16", "[0.5, 65504.0]"},
           {"int64", "[-9223372036854775808, 9007199254740993]"},
           {"uint64", "18446744073709551615"},
           {"bool", "[[true], [false]]"},
           {"string", R"(["é\n", {"b64":"/w=="}])"}})
    EXPECT_EQ(Echo(signature, value), R"({"outputs": )" + value + "}");
  EXPECT_EQ(Echo("", "1e39"), R"({"outputs": Infinity})");
}

TEST_F(RestApiTest, SaysWhatIsWrongWithARequest) {
  for (const auto& [reply, part] : std::vector<std::pair<std::string, std::string>>{
           {Post(":predict", ""), "JSON Parse error: The document is empty"},
           {Post(":predict", "[1]"), "Is not object"},
           {Post(":predict", "{}"), "Missing 'inputs' or 'instances' key"},
           {Post(":predict", R"({"inputs": 1, "instances": [1]})"), "only one of"},
           {Post(":predict", R"({"inputs": 1, "inputs": 2})"), "given twice"},
           {Post("/labels/canary:predict", "{}"), "Unrecognized servable version label: canary"},
           {Post(":predict?a=b", "{}"), "Malformed request: POST /v1/models/m:predict?a=b"},
           {Echo("other", "1"), R"(Serving signature name: \"other\" not found)"},
           {Echo("", std::string(9999, '[')), "nested more than 254 deep"},
           {Echo("", "[[1], [2, 3]]"), "Encountered list at unexpected size: 2 at level: 1"},
           {Echo("", "[1, [2]]"), "Encountered list at unexpected level"},
           {Echo("", "\"1\""), "Type: String is not of expected type: float"},
           {Echo("int32", "1.0"), "JSON Value: 1.0 Type: Number is not of expected type: int32"},
           {Echo("int8", "128"), "JSON Value: 128"},
           {Echo("bool", "1"), "expected type: bool"},
           {Echo("string", R"({"b64": "?"})"), "Unable to base64 decode"},
           {Echo("pair", R"({"a": 1})"), "Missing named input: text"},
           {Rows(""), "No values in 'instances' array"},
           {Rows("1"), "instances is a plain list"},
           {Rows(R"({"a": 1, "a": 1})"), "keys must be equal to: a,text"},
           {Rows(R"({"a": 1, "text": "", "c": 1})"), "does not have named input: c"},
           {Post(":regress", R"({"examples": [{"x": [1, 2.0]}]})"), "expecting type: int64"},
           {Post(":regress", R"({"examples": []})"), "empty array"},
           {Post(":classify", R"({"examples": [{}]})"), "No classification inputs"},
           {Infer(R"("shape": [3], "data": [1, 2])"), "the shape is [3], but the data is [2]"},
           {Infer(R"("shape": [-1], "data": [1])"), "negative size"},
           {Infer(R"("shape": [1], "parameters": {"binary_data_size": 4})", "abc"), "only 3 bytes"},
           {Infer(R"("shape": [1], "parameters": {"shared_memory_region": "a"})"), "extension"}}) {
    EXPECT_TRUE(reply.starts_with(R"(400 {"error": ")")) << reply;
    EXPECT_CONTAINS(reply, part);
  }
}

TEST_F(RestApiTest, FindsVersionsByNumberAndByLabel) {
  EXPECT_CONTAINS(Get("/v1/models/%6d/metadata"), R"("version": "2")");
  EXPECT_CONTAINS(Get("/v1/models/m/labels/stable/metadata"), R"("version": "1")");
  EXPECT_CONTAINS(Get("/v1/models/m/versions/1"), R"("state": "AVAILABLE")");
  EXPECT_EQ(Post("/versions/7:predict", "{}"),
            R"x(404 {"error": "Servable not found for request: Specific(m, 7)"})x");
  EXPECT_EQ(Get("/v1/models/%22%0A%ff"),
            "404 {\"error\": \"Could not find any versions of model \\\"\\n\uFFFD\"}");
  EXPECT_CONTAINS(Get("/metrics"), R"(request_count{model_name="m",status="NOT_FOUND"} 1)");
}

TEST_F(RestApiTest, PutsEachExampleOverTheContext) {
  const auto size = [&](const std::string& request) {
    return Post(":regress", R"({"signature_name": "regress", )" + request + "}");
  };
  EXPECT_EQ(size(R"("examples": [{"x": 2.0}, {"x": 2}, {}])"), R"({"results": [17.0, 14.0, 0.0]})");
  EXPECT_EQ(size(R"("context": {"x": 2}, "examples": [{"x": 2.0}])"), R"({"results": [31.0]})");
  EXPECT_EQ(Post(":classify", R"({"signature_name": "classify", "examples": [{}, {}]})"),
            R"({"results": [[["", 0.0]], [["", 0.0]]]})");
  std::string many = R"("context": {"x": ")" + std::string(10000, 'a') + R"("}, "examples": [{})";
  for (int i = 0; i < 200; ++i) many += ",{}";
  EXPECT_CONTAINS(size(many + "]"), "429 ");
}

TEST_F(RestApiTest, InfersFromNestedFlatOrBinaryData) {
  const std::string reply =
      R"({"model_name": "m", "model_version": "2", "outputs": [{"name": "y", )"
      R"("datatype": "FP32", "shape": [2, 1], "data": [2.0, 0.0]}]})";
  EXPECT_EQ(Infer(R"("shape": [2, 1], "data": [[2], [0]])"), reply);
  EXPECT_EQ(Infer(R"("shape": [2, 1], "data": [2, 0])"), reply);
  EXPECT_EQ(
      Infer(R"("shape": [2, 1], "parameters": {"binary_data_size": 8})", "\0\0\0\x40\0\0\0\0"s),
      reply);
}

TEST_F(RestApiTest, InflatesABodyUpToTheLimit) {
  HttpRequest request = {
      .method = "POST", .target = "/v1/models/m:predict", .content_encoding = "deflate"};
  // {"inputs": 1}, and then 100 spaces.
  ASSERT_TRUE(absl::Base64Unescape("eJyrVsrMKygtKVayUjCsVaADAABSQhDr", &request.body));
  EXPECT_EQ(Send(request), R"({"outputs": 1.0})");
  fake_.backend.options.max_request_bytes = 112;
  EXPECT_CONTAINS(Send(request),
                  "400 {\"error\": \"the body cannot be inflated: the compressed data holds more");
}

TEST_F(RestApiTest, RefusesWhatItLacksTheMemoryToDecode) {
  std::string values = "[0";
  for (int i = 0; i < 100'000; ++i) values += ",0";
  values += "]";
  {
    ByteBudget::Share others(fake_.backend.decoding_memory);
    others.Set(30 << 20);
    EXPECT_CONTAINS(Echo("int8", values), "429 {\"error\": \"the request does not fit now");
  }
  EXPECT_TRUE(Echo("int8", values).ends_with("0, 0]}"));
}

TEST_F(RestApiTest, TracesOnlyIfAllowedAndNotForAWebPage) {
  EXPECT_CONTAINS(Send({"POST", "/trace/start"}), "403 {\"error\": \"tracing is off");
  int starts = 0;
  fake_.backend.start_trace = [&] {
    return ++starts == 1 ? absl::OkStatus() : absl::FailedPreconditionError("busy");
  };
  fake_.backend.stop_trace = [] { return "[]"; };
  EXPECT_CONTAINS(Get("/trace/start"), "404");
  EXPECT_CONTAINS(Send({.method = "POST", .target = "/trace/start", .origin = "null"}), "403");
  EXPECT_EQ(Send({"POST", "/trace/start"}), "{}");
  EXPECT_CONTAINS(Send({"POST", "/trace/start"}), "400 {\"error\": \"busy");
  EXPECT_EQ(Send({"POST", "/trace/stop"}), "[]");
}

TEST_F(RestApiTest, ThePageKeepsAClientsHostAsText) {
  const std::string page = Send({.method = "GET", .target = "/", .host = "<b>'"});
  EXPECT_CONTAINS(page, R"('http://&lt;b&gt;'\''/v1/models/m:predict')");
  EXPECT_EQ(Get("/examples/m/signatures/bool"),
            R"({"signature_name": "bool", "inputs": {"x": [false]}})");
}

}  // namespace
}  // namespace runnel::serving
