#include "tools/command/json_tensor.h"

#include <cstring>
#include <random>

#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

using enum DataType;

std::string Parsed(std::string_view text, DataType dtype) {
  const absl::StatusOr<Tensor> tensor = ParseJsonTensor(text, dtype);
  return tensor.ok() ? PrintTensor(*tensor) : OutcomeText(tensor);
}

std::string Formatted(const Tensor& tensor) {
  const std::string object = FormatJsonTensors({{"", tensor}}).value();
  return object.substr(5, object.size() - 7);
}

TEST(JsonTensorTest, TakesItsShapeFromTheLists) {
  EXPECT_EQ(Parsed("2.5", kFloat32), "float32[]{2.5}");
  EXPECT_EQ(Parsed("\xEF\xBB\xBF[[1, 2.0],\r\n [3e0, -4]]", kInt8), "int8[2,2]{1 2 3 -4}");
  EXPECT_EQ(Parsed("[[], []]", kFloat64), "float64[2,0]{}");
  EXPECT_EQ(Parsed("[true, 0, 1]", kBool), "bool[3]{true false true}");
  EXPECT_EQ(Parsed("[9007199254740993]", kInt64), "int64[1]{9007199254740993}");
  EXPECT_EQ(Parsed(R"(["a", {"b64": "Yg=="}])", kString), R"(string[2]{"a" "b"})");
}

TEST(JsonTensorTest, ReadsNanAndInfinityBareOrInQuotes) {
  EXPECT_EQ(Parsed(R"(["NaN", "Infinity", "-Infinity"])", kFloat16), "float16[3]{nan inf -inf}");
  for (const DataType dtype : {kFloat16, kFloat32, kFloat64}) {
    EXPECT_EQ(Parsed("[-1, NaN,Infinity, -Infinity, -Inf]", dtype),
              DataTypeName(dtype) + "[5]{-1 nan inf -inf -inf}");
  }
  EXPECT_EQ(Parsed(R"(["NaN", "\\", "null Inf"])", kString),
            PrintTensor(Tensor::Of<std::string>({3}, {"NaN", "\\", "null Inf"})));
  EXPECT_ERROR(Parsed("[NaN, null]", kFloat32), InvalidArgument, "null is not a value");
  EXPECT_ERROR(Parsed("[NaN]", kString), InvalidArgument, "nan is not a value of string");
  EXPECT_ERROR(Parsed("[Infinity]", kInt32), InvalidArgument, "inf is not a value of int32");
  EXPECT_ERROR(Parsed("[1NaN]", kFloat32), InvalidArgument, "not JSON");
}

TEST(JsonTensorTest, KeepsEachByteOfAString) {
  const Tensor text =
      ParseJsonTensor("\"caf\xe9 é \\u00e9 \\u0001ff \\\\u0001 \\\"\"", kString).value();
  EXPECT_EQ(text.scalar<std::string>(), "caf\xe9 é é \001ff \\u0001 \"");
}

TEST(JsonTensorTest, RefusesAValueThatTheDtypeCannotHold) {
  for (const auto& [text, dtype] :
       std::initializer_list<std::pair<std::string, DataType>>{{"1.5", kInt32},
                                                               {"256", kUint8},
                                                               {"-1", kUint64},
                                                               {"2", kBool},
                                                               {"1e+39", kFloat32},
                                                               {"70000", kFloat16},
                                                               {"3.4e+38", kBfloat16},
                                                               {"null", kFloat32},
                                                               {"true", kFloat32},
                                                               {"\"1\"", kFloat32},
                                                               {"1", kString}})
    EXPECT_ERROR(Parsed("[" + text + "]", dtype), InvalidArgument,
                 text + " is not a value of " + DataTypeName(dtype));
  EXPECT_ERROR(Parsed("1", kComplex64), InvalidArgument, "use a .npy file");
}

TEST(JsonTensorTest, RefusesWhatIsNoTensor) {
  for (const char* ragged : {"[[1], [2, 3]]", "[1, [2]]", "[[1], 2]", "[[], [1]]"})
    EXPECT_ERROR(Parsed(ragged, kInt32), InvalidArgument, "ragged");
  EXPECT_ERROR(Parsed("[1,\n2", kInt32), InvalidArgument, "not JSON: parse error at line 2");
  EXPECT_ERROR(Parsed(std::string(100000, '[') + std::string(100000, ']'), kInt32), InvalidArgument,
               "nested more than 254 deep");
}

TEST(JsonTensorTest, ReadsEachInputWithItsOwnDtype) {
  Signature signature;
  signature.inputs = {{"n", {"", kInt64, {}}}, {"x", {"", kFloat32, {1}}}};
  const auto inputs = ParseJsonInputs(R"({"x": [1], "n": 1})", signature).value();
  EXPECT_EQ(PrintTensor(inputs.at("n")) + PrintTensor(inputs.at("x")), "int64[]{1}float32[1]{1}");
  EXPECT_ERROR(ParseJsonInputs(R"({"n": 0.5})", signature), InvalidArgument,
               "input 'n': 0.5 is not");
  EXPECT_ERROR(ParseJsonInputs(R"({"y": 1})", signature), InvalidArgument,
               "the model takes n: int64[], x: float32[1]");
  EXPECT_ERROR(ParseJsonInputs(R"({"n": 1, "n": 2})", signature), InvalidArgument,
               "'n' is given twice");
  EXPECT_ERROR(ParseJsonInputs("[1]", signature), InvalidArgument, "must hold an object");
}

std::string Inputs(const std::vector<std::string>& keys, std::string_view text) {
  Signature signature;
  for (const std::string& key : keys)
    signature.inputs[key].dtype = key == "text" ? kString : kInt32;
  const auto inputs = ParseJsonInputs(text, signature);
  if (!inputs.ok()) return OutcomeText(inputs);
  std::string printed;
  for (const auto& [key, tensor] : *inputs) printed += key + "=" + PrintTensor(tensor);
  return printed;
}

TEST(JsonTensorTest, ReadsRequestsToTensorFlowServing) {
  for (const char* text : {R"({"inputs": {"a": [1, 2], "b": [[3], [4]]}, "signature_name": ""})",
                           R"({"instances": [{"a": 1, "b": [3]}, {"b": [4], "a": 2}]})"})
    EXPECT_EQ(Inputs({"a", "b"}, text), "a=int32[2]{1 2}b=int32[2,1]{3 4}");
  for (const std::string key : {"x", "inputs"}) {
    for (const std::string& text :
         {std::string(R"({"inputs": [1]})"), std::string(R"({"instances": [1]})"),
          R"({"inputs": {")" + key + R"(": [1]}})"})
      EXPECT_EQ(Inputs({key}, text), key + "=int32[1]{1}");
  }
  EXPECT_EQ(Inputs({"text"}, R"({"instances": [{"b64": "YQ=="}]})"), R"(text=string[1]{"a"})");
}

TEST(JsonTensorTest, RefusesARequestThatIsUnclear) {
  EXPECT_ERROR(Inputs({"a", "b"}, R"({"inputs": [1]})"), InvalidArgument, "must name each input");
  EXPECT_ERROR(Inputs({"a"}, R"({"instances": [{"a": 1, "a": 2}]})"), InvalidArgument, "twice");
  EXPECT_ERROR(Inputs({"a"}, R"({"instances": [1], "inputs": [1]})"), InvalidArgument, "not both");
}

TEST(JsonTensorTest, SaysWhatAnInstanceLacks) {
  const auto read = [](const std::string& instances) {
    return Inputs({"a", "b"}, R"({"instances": [)" + instances + "]}");
  };
  EXPECT_ERROR(read(R"({"a": 1, "b": 1}, {"a": 1})"), InvalidArgument,
               "instance 1 lacks the input 'b'");
  EXPECT_ERROR(read(R"({"b": 1}, {"a": 1, "b": 1})"), InvalidArgument,
               "instance 0 lacks the input 'a'");
  EXPECT_ERROR(read(R"({"a": 1}, {"c": 1})"), InvalidArgument, "instance 1: there is no input 'c'");
  EXPECT_ERROR(read(R"({"a": 1}, 2)"), InvalidArgument, "instance 1 must name its inputs");
}

TEST(JsonTensorTest, IgnoresWhatTensorFlowServingIgnores) {
  EXPECT_EQ(Inputs({"a"}, R"({"id": 7, "instances": [1]})"), "a=int32[1]{1}");
  EXPECT_EQ(Inputs({"a"}, R"({"inputs": {"a": 1, "label": "cat"}})"), "a=int32[]{1}");
  EXPECT_ERROR(Inputs({"a"}, R"({"inputs": {"A": 1}})"), InvalidArgument, "no input 'A'");
  EXPECT_EQ(Inputs({"inputs", "mask"}, R"({"inputs": 1, "mask": 2})"),
            "inputs=int32[]{1}mask=int32[]{2}");
}

TEST(JsonTensorTest, WritesValidJsonForAnyValue) {
  EXPECT_EQ(Formatted(ParseTensor("float32[2,2]{0.1,nan,-inf,2}")),
            R"([[0.1, "NaN"], ["-Infinity", 2]])");
  EXPECT_EQ(Formatted(ParseTensor("int8[1]{65}")), "[65]");
  EXPECT_EQ(Formatted(Tensor::Of<std::string>({2}, {"é\n", "\xff"})), R"(["é\n", {"b64":"/w=="}])");
  EXPECT_ERROR(FormatJsonTensors({{"z", ParseTensor("complex64[]{}")}}), InvalidArgument,
               "use --output-dir");
}

TEST(JsonTensorTest, FloatsSurviveARoundTripExactly) {
  std::mt19937 random(1);
  for (const Tensor& tensor :
       {RandomTensor(kFloat32, {500}, random), RandomTensor(kFloat64, {500}, random),
        ParseTensor("float32[3]{-0,3.4028235e38,1e-45}")}) {
    const Tensor again = ParseJsonTensor(Formatted(tensor), tensor.dtype()).value();
    EXPECT_EQ(std::memcmp(again.data(), tensor.data(), tensor.byte_size()), 0) << tensor.Describe();
  }
}

}  // namespace

}  // namespace runnel
