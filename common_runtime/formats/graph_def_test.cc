#include "common_runtime/formats/graph_def.h"

#include <sys/stat.h>

#include "common_runtime/formats/file.h"
#include "common_runtime/graph/model_graph.h"
#include "framework/ops/standard_ops.h"
#include "framework/tensor/variant.h"
#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/model_files.h"

namespace runnel {
namespace {

AttrValue TensorAttr(const std::string& fields) {
  return ParseTextGraphDef("node { attr { key: 'value' value { tensor { " + fields + " } } } }")
      ->nodes[0]
      .attrs["value"];
}

std::string Constant(const std::string& dtype, int size, const std::string& values) {
  const AttrValue value = TensorAttr(
      "dtype: " + dtype + " tensor_shape { dim { size: " + std::to_string(size) + " } } " + values);
  return value.kind() == AttrKind::kTensor ? PrintTensor(value.literal().Expand().value())
                                           : value.why_opaque().ToString();
}

AttrValue ThroughBytes(const AttrValue& value) {
  const GraphDef graph = {.nodes = {{.name = "n", .op = "Op", .attrs = {{"a", value}}}},
                          .functions = {}};
  return ParseGraphDef(SerializeGraphDef(graph).value())->nodes[0].attrs["a"];
}

TEST(TensorProtoTest, TheLastValueOrZeroFillsAShortConstant) {
  EXPECT_EQ(Constant("DT_FLOAT", 4, "float_val: [1, 2]"), "float32[4]{1 2 2 2}");
  EXPECT_EQ(Constant("DT_INT64", 2, ""), "int64[2]{0 0}");
  EXPECT_EQ(Constant("DT_STRING", 2, "string_val: 'a'"), R"(string[2]{"a" "a"})");
  EXPECT_EQ(Constant("DT_INT8", 2, "int_val: -3"), "int8[2]{-3 -3}");
  EXPECT_EQ(Constant("DT_HALF", 2, "half_val: 15360"), "float16[2]{1 1}");
  EXPECT_EQ(Constant("DT_COMPLEX64", 2, "scomplex_val: [1, 2]"), "complex64[2]{(1,2) (1,2)}");
}

TEST(TensorProtoTest, AShortConstantStaysShortUntilItIsNeeded) {
  const AttrValue huge =
      TensorAttr("dtype: DT_FLOAT tensor_shape { dim { size: 1000000000000000 } } float_val: 1");
  EXPECT_EQ(ThroughBytes(huge).ToString(), "float32[1000000000000000]{1}");
  EXPECT_ERROR(huge.literal().Expand(), ResourceExhausted, "no memory");
}

TEST(TensorProtoTest, ReadsPackedContent) {
  EXPECT_EQ(Constant("DT_INT16", 2, R"(tensor_content: '\001\000\377\377')"), "int16[2]{1 -1}");
  EXPECT_EQ(Constant("DT_STRING", 2, R"(tensor_content: '\002\001abc')"), R"(string[2]{"ab" "c"})");
  EXPECT_EQ(
      TensorAttr(R"(dtype: DT_BOOL tensor_content: '\007')").literal().values.scalar<uint8_t>(), 1);
}

TEST(TensorProtoTest, SaysWhatIsWrongWithAConstant) {
  EXPECT_ERROR(Constant("DT_FLOAT", 2, "tensor_content: 'abcd'"), InvalidArgument,
               "float32[2] cannot have 4 bytes");
  EXPECT_ERROR(Constant("DT_STRING", 1, R"(tensor_content: '\011a')"), InvalidArgument,
               "does not hold 1 strings");
  EXPECT_ERROR(Constant("DT_FLOAT", -1, ""), InvalidArgument, "not fully known");
  EXPECT_ERROR(Constant("DT_RESOURCE", 1, ""), Unimplemented, "resource");
}

TEST(TensorProtoTest, EveryDtypeSurvivesARoundTripWholeOrShort) {
  for (const std::string dtype : {"float16", "bfloat16", "float32", "float64", "int8", "int16",
                                  "int32", "int64", "uint8", "uint16", "uint32", "uint64", "qint8",
                                  "quint8", "qint16", "quint16", "qint32", "bool", "string"}) {
    for (const int64_t size : {3, 5}) {
      const AttrValue value = Literal{{size}, ParseTensor(dtype + "[3]{100,0,1}")};
      EXPECT_TRUE(ThroughBytes(value) == value) << value.ToString();
    }
  }
}

TEST(TensorProtoTest, AListKeepsItsUnsetElements) {
  const auto list = std::make_shared<TensorList>();
  list->element_dtype = DataType::kInt32;
  list->element_shape = {kUnknownDim};
  list->tensors = {Tensor(), ParseTensor("int32[1]{7}"), Tensor()};
  const AttrValue read = ThroughBytes(Literal::Of(Tensor::OfObject(DataType::kVariant, list)));
  const auto& copy = dynamic_cast<const TensorList&>(*read.literal().values.scalar<ObjectRef>());
  ASSERT_EQ(copy.size(), 3);
  EXPECT_FALSE(copy.tensors[0].has_value() || copy.tensors[2].has_value());
  EXPECT_EQ(PrintTensor(copy.tensors[1]), "int32[1]{7}");
  EXPECT_EQ(copy.element_shape.ToString(), "[?]");
  EXPECT_EQ(copy.max_size, -1);
}

constexpr std::string_view kForeignGraph = R"(
  node { name: "late" op: "FromTheFuture" input: "early:2" input: "^early" device: "/job:w/GPU:3"
    experimental_debug_info { original_node_names: "skipped" }
    attr { key: "bools" value { list { b: [true, false] } } }
    attr { key: "bytes" value { s: "\377\000" } }
    attr { key: "call" value { func { name: "f" attr { key: "T" value { type: DT_INT32 } } } } }
    attr { key: "empty" value { list {} } }
    attr { key: "resource" value { tensor { dtype: DT_RESOURCE } } }
    attr { key: "shapes" value { list { shape { unknown_rank: true } shape { dim { size: -1 } } } } } }
  node { name: "early" op: "AlsoUnknown" }
  library { function {
    signature { name: "f" input_arg { name: "x" type_attr: "T" } output_arg { name: "y" type_attr: "T" }
                attr { name: "T" type: "type" default_value { type: DT_FLOAT } } is_stateful: true control_output: "c" }
    node_def { name: "n" op: "Neg" input: "x" attr { key: "T" value { placeholder: "T" } } }
    ret { key: "y" value: "n:y:0" }
    control_ret { key: "c" value: "n" }
    attr { key: "_noinline" value { b: true } } } })";

TEST(GraphDefTest, KeepsUnknownOpsAndAttributesThroughImportAndExport) {
  const GraphDef text = ParseTextGraphDef(kForeignGraph).value();
  const std::string bytes = SerializeGraphDef(text).value();
  ModelGraph graph(StandardOps());
  ASSERT_OK(graph.Import(ParseGraphDef(bytes).value()));
  const GraphDef exported = graph.Export();
  EXPECT_EQ(SerializeGraphDef(exported).value(), bytes);
  EXPECT_TRUE(exported.nodes == text.nodes);
  EXPECT_EQ(exported.nodes[0].device, "/job:w/GPU:3");
  EXPECT_EQ(
      exported.nodes[0].attrs.ToString(),
      R"(bools=[1,0] bytes="\377\000" call=f{T=int32} empty=[] resource=<opaque> shapes=[[...],[?]])");
  const Function& function = exported.functions.at(0);
  EXPECT_TRUE(function.signature.is_stateful);
  EXPECT_EQ(function.signature.attrs.at(0).default_value.value().type(), DataType::kFloat32);
  EXPECT_EQ(function.nodes.at(0).attrs.ToString(), "T=$T");
  EXPECT_EQ(function.control_results.at("c"), "n");
}

TEST(GraphDefTest, AnOldPlaceholdersEmptyShapeMeansUnknown) {
  const auto shape = [](const std::string& producer) {
    return ParseTextGraphDef(
               "node { op: 'Placeholder' attr { key: 'shape' value { shape {} } } } versions { "
               "producer: " +
               producer + " }")
        ->nodes[0]
        .attrs.ToString();
  };
  EXPECT_EQ(shape("21"), "shape=[...]");
  EXPECT_EQ(shape("22"), "shape=[]");
}

TEST(GraphDefTest, AnImportThatFailsAddsNothing) {
  ModelGraph graph(StandardOps());
  const auto add = [&](std::string_view text) {
    return graph.Import(ParseTextGraphDef(text).value());
  };
  EXPECT_ERROR(add("node { name: 'a' op: 'NoOp' input: '^gone' }"), InvalidArgument,
               "input 'gone', but there is no such node");
  EXPECT_EQ(graph.NodeAt(0), nullptr);
  EXPECT_OK(add("node { name: 'a' op: 'NoOp' }"));
  EXPECT_ERROR(add("node { name: 'b' op: 'NoOp' } node { name: 'a' op: 'NoOp' }"), InvalidArgument,
               "two nodes are named 'a'");
  EXPECT_ERROR(graph.FindTensor("b:0"), NotFound, "no node named 'b'");
  EXPECT_ERROR(graph.FindTensor("a:0"), NotFound, "has 0 outputs");
}

TEST(GraphDefTest, ExplainsAFileThatIsNoGraph) {
  const std::string folder = NewFolder();
  const auto read = [&](const char* name, std::string_view contents) {
    return ReadGraphDef(WriteTestFile(JoinPath(folder, name), contents));
  };
  EXPECT_OK(read("bom.pbtxt", "\xEF\xBB\xBFnode {\r\n name: 'a' }\r\n"));
  EXPECT_ERROR(read("a.pbtxt", "node {\n name: 5 }"), InvalidArgument, "line 2, column 8");
  EXPECT_ERROR(read("cut.pb", GraphDefBytes("x = Arg int32\nreturn").substr(0, 9)), InvalidArgument,
               "cut.pb' is not a binary GraphDef");
  EXPECT_ERROR(read("empty.pb", ""), DataLoss, "is empty");
  EXPECT_ERROR(read("pointer.pb", "version https://git-lfs\n"), DataLoss, "git lfs pull");
  EXPECT_ERROR(ReadGraphDef(folder + "/absent.pb"), NotFound, "absent.pb");
  EXPECT_ERROR(ReadGraphDef(folder), InvalidArgument, "not a regular file");
}

TEST(FileTest, ReplacesOnlyARegularFileAndOnlyWhenAsked) {
  const std::string folder = NewFolder(), path = WriteTestFile(folder + "/file", "old"),
                    pipe = folder + "/pipe";
  EXPECT_ERROR(WriteFile(path, "new", IfPresent::kFail), AlreadyExists, path);
  EXPECT_EQ(ReadFile(path).value(), "old");
  EXPECT_OK(WriteFile(path, "new"));
  EXPECT_EQ(ReadFile(path).value(), "new");
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  EXPECT_ERROR(WriteFile(pipe, "new"), InvalidArgument, "not a regular file");
}

TEST(GraphDefTest, RefusesAGraphThatNeedsANewerReader) {
  EXPECT_OK(ParseTextGraphDef("versions { producer: 9000 min_consumer: 2129 bad_consumers: 5 }"));
  EXPECT_ERROR(ParseTextGraphDef("versions { min_consumer: 2130 }"), InvalidArgument,
               "min_consumer is 2130");
  EXPECT_ERROR(ParseTextGraphDef("versions { bad_consumers: 2129 }"), InvalidArgument,
               "bad_consumers");
}

TEST(GraphDefTest, ReadsTextWhateverTheCaseOfItsName) {
  const std::string path = WriteTestFile(NewFolder() + "/GRAPH.PBTXT", "node { name: 'n' }");
  EXPECT_EQ(ReadGraphDef(path).value().nodes.at(0).name, "n");
}

}  // namespace

}  // namespace runnel
