#include "common_runtime/graph/instantiate.h"

#include "common_runtime/graph/order.h"
#include "framework/ops/standard_ops.h"
#include "testing/expect.h"
#include "testing/graph_text.h"

namespace runnel {
namespace {

// The body of the function "f", whose FunctionDef is `text`, or the error.
std::string Instantiated(const std::string& text, const AttrMap& attrs = {}) {
  FunctionLibrary library(StandardOps());
  EXPECT_OK(
      library.Add(ParseTextGraphDef("library { function { " + text + " } }")->functions.at(0)));
  const auto region = Instantiate(library, {"f", attrs});
  if (!region.ok()) return OutcomeText(region);
  Prune(**region);
  return PrintGraph(**region);
}

TEST(InstantiateTest, ExpandsListArgumentsByTheirAttributes) {
  const std::string function = R"(
    signature { name: "f" input_arg { name: "xs" type_attr: "T" number_attr: "N" }
                output_arg { name: "sum" type_attr: "T" } output_arg { name: "same" type_attr: "T" number_attr: "N" }
                attr { name: "T" type: "type" default_value { type: DT_FLOAT } } attr { name: "N" type: "int" } }
    node_def { name: "add" op: "AddN" input: "xs" attr { key: "T" value { placeholder: "T" } } attr { key: "N" value { placeholder: "N" } } }
    ret { key: "sum" value: "add:sum:0" }
    ret { key: "same" value: "xs" })";
  EXPECT_EQ(Instantiated(function, {{"N", 2}}),
            "n0 = Arg\nn1 = Arg\nn2 = AddN(n0, n1)\nreturn n2, n0, n1\n");
  EXPECT_ERROR(Instantiated(function), InvalidArgument, "attribute 'N' is missing");
  EXPECT_ERROR(Instantiated(function, {{"N", "two"}}), InvalidArgument, "'N' must be int");
}

TEST(InstantiateTest, KeepsControlOutputsAndWritesButNothingElseThatIsUnused) {
  EXPECT_EQ(Instantiated(R"(
    signature { name: "f" input_arg { name: "p" type: DT_BOOL } }
    node_def { name: "unused" op: "LogicalOr" input: ["p", "p"] }
    node_def { name: "unknown" op: "Unheard" input: "p" }
    node_def { name: "check" op: "Assert" input: "p" attr { key: "T" value { list {} } } }
    node_def { name: "wanted" op: "LogicalNot" input: "p" }
    control_ret { key: "c" value: "wanted" })"),
            "n0 = Arg\nn1 = Assert(n0)\nn2 = LogicalNot(n0)\nreturn ^n1, ^n2\n");
}

TEST(InstantiateTest, SaysWhatIsWrongWithAFunction) {
  const auto with_result = [](const std::string& tensor) {
    return Instantiated(R"(
      signature { name: "f" input_arg { name: "p" type: DT_BOOL } output_arg { name: "y" type: DT_INT32 } }
      node_def { name: "not" op: "LogicalNot" input: "p" })" +
                        (tensor.empty() ? "" : "ret { key: 'y' value: '" + tensor + "' }"));
  };
  EXPECT_ERROR(with_result(""), InvalidArgument, "function 'f': output 'y' has no value");
  EXPECT_ERROR(with_result("gone:y:0"), InvalidArgument, "no argument or node named 'gone'");
  EXPECT_ERROR(with_result("not:z:0"), InvalidArgument,
               "node 'not' (LogicalNot) has no output 'z'");
  EXPECT_ERROR(with_result("not:y:1"), InvalidArgument, "there is no tensor 'not:y:1'");
  EXPECT_ERROR(with_result("not:y:0"), InvalidArgument, "does not have the dtype of output 'y'");
  EXPECT_ERROR(Instantiated("signature { name: 'g' }"), NotFound, "no function named 'f'");
}

}  // namespace

}  // namespace runnel
