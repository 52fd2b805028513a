#include <filesystem>

#include "common_runtime/formats/file.h"
#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/model_files.h"
#include "testing/shell.h"
#include "tools/command/npy.h"

namespace runnel {
namespace {

class CommandTest : public ::testing::Test {
 protected:
  CommandTest() { std::filesystem::rename(WriteExampleModel(), folder_ + "/model"); }

  ShellResult Runnel(const std::string& arguments, const std::string& environment = "") const {
    return RunShell("set -f\n" + environment + " '" +
                        std::filesystem::absolute("tools/runnel").string() + "' " + arguments,
                    folder_);
  }

  // What a command that must succeed prints.
  std::string Out(const std::string& arguments) const {
    const ShellResult result = Runnel(arguments);
    EXPECT_EQ(result.exit_code, 0) << arguments;
    EXPECT_EQ(result.err, "") << arguments;
    return result.out;
  }

  // The message of a command that must fail.
  std::string Err(const std::string& arguments, int exit_code = 1) const {
    const ShellResult result = Runnel(arguments);
    EXPECT_EQ(result.exit_code, exit_code) << arguments;
    EXPECT_EQ(result.out, "") << arguments;
    return result.err;
  }

  void Write(const std::string& name, std::string_view contents) const {
    WriteTestFile(JoinPath(folder_, name), contents);
  }
  std::string Read(const std::string& name) const {
    return ReadFile(JoinPath(folder_, name)).value();
  }

  const std::string folder_ = NewFolder();
};

TEST_F(CommandTest, HelpListsTheCommandsAndTheirFlags) {
  const std::string help = Out("--help");
  for (const std::string command : {"run", "inspect", "check", "bench", "profile", "extract"}) {
    EXPECT_CONTAINS(help, "\n  " + command + " ");
    EXPECT_CONTAINS(Out(command + " --help"), "--tags");
  }
}

TEST_F(CommandTest, TheVersionNeedsNoCommand) {
  EXPECT_TRUE(Out("--version").starts_with("runnel "));
  EXPECT_CONTAINS(Out("serve --help"), "--rest_api_port");
}

TEST_F(CommandTest, AMistakeInTheCommandLineExitsWithTwo) {
  for (const char* arguments :
       {"", "fly model", "run", "run model --fast", "run model --timeout soon", "extract model"})
    EXPECT_CONTAINS(Err(arguments, 2), "Try --help");
}

TEST_F(CommandTest, RunPrintsASummaryOrJsonAndWritesNpy) {
  EXPECT_EQ(Out("run model --input x=[[1,1]]"), "y: float32[1,2]\n  5 7\n");
  EXPECT_CONTAINS(Out("run model -i x=[[0,0],[0,0],[0,0],[0,0],[0,0],[2,0]]"),
                  "min 1  max 5  mean 1.5\n  1 1 1 1 1 1 1 1 1 1 ...\n");
  EXPECT_EQ(Out("run model -i x=[[1,1]] --json --output-dir a/b"), "{\"y\": [[5, 7]]}\n");
  EXPECT_EQ(PrintTensor(ParseNpy(Read("a/b/y.npy")).value()), "float32[1,2]{5 7}");
}

TEST_F(CommandTest, RunReplacesAFileOnlyWhenForced) {
  Write("y.npy", "labels");
  EXPECT_CONTAINS(Err("run model -i x=[[1,1]] --output-dir ."), "'./y.npy' exists; pass --force");
  EXPECT_EQ(Read("y.npy"), "labels");
  Out("run model -i x=[[1,1]] --output-dir . --force");
  EXPECT_EQ(PrintTensor(ParseNpy(Read("y.npy")).value()), "float32[1,2]{5 7}");
}

TEST_F(CommandTest, RunWritesNoStringThatNumPyWouldShorten) {
  Write("graph.pb", GraphDefBytes("x = Arg string\ny = Identity(x)\nreturn"));
  EXPECT_CONTAINS(Err(R"(run graph.pb -i 'x="a\u0000"' --output-dir out)"),
                  "output 'y': a string ends in a zero byte");
  Out(R"(run graph.pb -i 'x="\u0000a"' --output-dir out)");
  EXPECT_EQ(ParseNpy(Read("out/y.npy"))->scalar<std::string>(), std::string("\0a", 2));
}

TEST_F(CommandTest, TakesAFileUri) {
  EXPECT_EQ(Out("run --json -i [[1,1]] file://" + folder_ + "/model"), "{\"y\": [[5, 7]]}\n");
}

TEST_F(CommandTest, RunTakesAnInputInEachForm) {
  Write("x.npy", SerializeNpy(ParseTensor("float32[1,2]{1}")).value());
  Write("a=b.npy", Read("x.npy"));
  Write("x.json", "[[1, 1]]");
  Write("X.JSON", "[[1, 1]]");
  Write("all.json", R"({"x": [[1, 1]]})");
  for (const std::string input : {"x=x.npy", "x.npy", "a=b.npy", "x=a=b.npy", "x=x.json", "x.json",
                                  "X.JSON", "all.json", "[[1,1]]"})
    EXPECT_EQ(Out("run --json --input " + input + " model"), "{\"y\": [[5, 7]]}\n") << input;
}

TEST_F(CommandTest, TakesTheFlagsOfSavedModelCli) {
  std::filesystem::rename(folder_ + "/model", folder_ + "/mon modèle");
  Write("données 1.npy", SerializeNpy(ParseTensor("float64[1,2]{1}")).value());
  const std::string flags = "--dir 'mon modèle' --tag_set serve --signature_def serving_default";
  EXPECT_EQ(Out("run --json --inputs 'x=données 1.npy;' " + flags), "{\"y\": [[5, 7]]}\n");
  EXPECT_CONTAINS(Out("inspect " + flags), "tags: serve\n\nsignature serving_default\n");
}

TEST_F(CommandTest, RunTakesTheSignatureThatARequestNames) {
  Write("add.json",
        "\xEF\xBB\xBF{\"signature_name\": \"add\",\r\n\"instances\": [[1, 1], [1, 1]]}\r\n");
  EXPECT_EQ(Out("run model -i add.json --json"), "{\"w\": [[2, 3], [4, 5]]}\n");
  EXPECT_CONTAINS(Err("run model -i add.json -s spin"), "asks for signature 'add'");
}

TEST_F(CommandTest, RunChoosesASignatureOrInnerTensors) {
  EXPECT_EQ(Out("run model -s add -i delta=[[1,1],[1,1]] --json"), "{\"w\": [[2, 3], [4, 5]]}\n");
  EXPECT_EQ(Out("run model -i x=[[1,1]] --outputs product:0,one --json"),
            "{\"one\": 1,\n \"product:0\": [[4, 6]]}\n");
  EXPECT_CONTAINS(Err("run model -s spin -i n=1 --timeout 0.3"), "DEADLINE_EXCEEDED");
  EXPECT_CONTAINS(Err("run model -s other"), "the model has add, serving_default, spin");
  EXPECT_CONTAINS(Err("run model --tags serve,gpu"), "the model has {serve}");
}

TEST_F(CommandTest, RunSaysWhatTheModelWantsOfAWrongInput) {
  Write("doubles.npy", SerializeNpy(ParseTensor("float64[1,2]{1e39}")).value());
  EXPECT_EQ(Err("run model -i z=1"),
            "runnel: INVALID_ARGUMENT: there is no input 'z'; the model takes x: float32[?,2]\n");
  EXPECT_CONTAINS(Err("run model"), "input 'x' is missing; the model takes x: float32[?,2]");
  EXPECT_CONTAINS(Err("run model -i x=doubles.npy"), "which the model's float32 cannot hold");
  EXPECT_CONTAINS(Err("run model -i x=[[1,2,3]]"),
                  "input 'x' is float32[1,3], but the model takes float32[?,2]");
  EXPECT_CONTAINS(Err("run model -i x=absent.npy"),
                  "NOT_FOUND: input 'x': cannot open 'absent.npy'");
  Write("photo.png", "");
  EXPECT_CONTAINS(Err("run model -i x=photo.png"), "a .npy, .npz or .json file");
  EXPECT_CONTAINS(Err("run model -i x=[[1,1]] -i x=[[1,1]]"), "input 'x' is given twice");
}

TEST_F(CommandTest, RunTakesTextUnquotedAndKeepsOutputsInsideTheirFolder) {
  Write("graph.pb", GraphDefBytes("text = Arg string\n../up = Add(text, text)\nreturn"));
  EXPECT_EQ(Out("run graph.pb -i text=a=b --output-dir out"), "../up: string[]\n  \"a=ba=b\"\n");
  EXPECT_EQ(PrintTensor(ParseNpy(Read("out/.._up.npy")).value()), "string[]{\"a=ba=b\"}");
}

TEST_F(CommandTest, PathsAreRelativeToWhereBazelRunWasTyped) {
  EXPECT_EQ(Runnel("run saved_model.pb -i x=[[1,1]] --json", "BUILD_WORKING_DIRECTORY=model").out,
            "{\"y\": [[5, 7]]}\n");
}

TEST_F(CommandTest, InspectListsSignaturesAndOps) {
  const std::string text = Out("inspect model"), json = Out("inspect model --json");
  for (const char* part :
       {"SavedModel from TensorFlow 2.19.1\ntags: serve\n",
        "signature serving_default\n  input  x ", " float32[?,2] ", " ReadVariableOp 2"})
    EXPECT_CONTAINS(text, part);
  for (const char* part :
       {R"("format": "SavedModel")", R"("MatMul": 1)", R"("tensor": "x:0")", R"("shape": null)"})
    EXPECT_CONTAINS(json, part);
}

TEST_F(CommandTest, CheckListsAllThatIsMissingAtOnce) {
  EXPECT_EQ(Out("check model"),
            "loading: ok\nsignature add: ok\nsignature serving_default: ok\nsignature spin: ok\n");
  Write("foreign.pb", GraphDefBytes(R"(
    function branch
      x = Arg int32
      y = Reciprocal(x)
    return y
    x = Arg int32
    odd = Unheard(x)
    y = If(x, x, ^odd) then_branch=branch else_branch=branch
    last = Detokenize(y)
    return)"));
  const ShellResult result = Runnel("check foreign.pb");
  EXPECT_EQ(result.exit_code, 1);
  for (const char* part :
       {"Unheard ", "1 node, such as 'odd'", "Reciprocal for int32", "Detokenize "})
    EXPECT_CONTAINS(result.out, part);
  EXPECT_EQ(Out("check foreign.pb --outputs x"),
            "loading: ok\nsignature of the given outputs: ok\n");
}

TEST_F(CommandTest, CheckRefusesAModelThatHasEveryOpButCannotRun) {
  const auto check = [&](const std::string& arguments) {
    const ShellResult result = Runnel("check " + arguments);
    EXPECT_EQ(result.exit_code, 1) << result.out;
    return result.out;
  };
  Write("model/variables/variables.data-00000-of-00001", "short");
  EXPECT_CONTAINS(check("model"), "loading: fails\n  DATA_LOSS");
  std::filesystem::remove_all(folder_ + "/model/variables");
  const std::string report = check("model");
  EXPECT_CONTAINS(report, "node 'weights' (ReadVariableOp) uses variable 'w'");
  EXPECT_CONTAINS(report, "signature add: fails");
  EXPECT_CONTAINS(report, "signature spin: ok");
  Write("table.pb", GraphDefBytes(R"(
    function find
      x = Arg int64
      table = Arg resource
      y = LookupTableFindV2(table, x, x)
    return y
    x = Arg int64[]
    table = HashTableV2 key_dtype=int64 value_dtype=int64 shared_name=ids
    y = If(x, x, table) then_branch=find else_branch=find
    return)"));
  EXPECT_CONTAINS(check("table.pb"), "uses table 'ids'");
  Write("shapes.pb", GraphDefBytes("x = Arg float32[2,3]\ny = MatMul(x, x)\nreturn"));
  EXPECT_CONTAINS(check("shapes.pb"), "node 'y' (MatMul)");
  WriteSavedModel(folder_ + "/unfed", "x = Arg float32\ny = Neg(x)\nreturn",
                  "signature_def { key: 's' value { outputs { key: 'y' value { name: 'y' } } } }");
  EXPECT_CONTAINS(check("unfed"), "node 'x' (Placeholder) must be fed");
}

TEST_F(CommandTest, CheckApprovesAVariableThatAnotherSignatureSets) {
  WriteSavedModel(folder_ + "/counter", R"(
    v = VarHandleOp dtype=int32 shape=[]
    zero = Const int32[]{0}
    reset = AssignVariableOp(v, zero)
    done = Identity(zero, ^reset)
    y = ReadVariableOp(v) dtype=int32
    return)",
                  R"(
    signature_def { key: "reset" value { outputs { key: "y" value { name: "done" } } } }
    signature_def { key: "get" value { outputs { key: "y" value { name: "y" } } } })");
  EXPECT_EQ(Out("check counter -s get"), "loading: ok\nsignature get: ok\n");
}

TEST_F(CommandTest, ExtractWritesAGraphOrASavedModelThatRuns) {
  EXPECT_EQ(Out("extract model --inputs x:0 --outputs product:0 -o head.pb"),
            "input  x:0  float32[?,2]\noutput product:0  float32[?,2]\n");
  EXPECT_EQ(Out("run head.pb -i x=[[1,1]] --json"), "{\"product\": [[4, 6]]}\n");
  Out("extract model -o whole/");
  EXPECT_EQ(Out("run whole -i x=[[1,1]] --json"), "{\"y\": [[5, 7]]}\n");
  EXPECT_CONTAINS(Err("extract model -s add -o add.pb"), "variable 'w' cannot be frozen");
  EXPECT_FALSE(Exists(folder_ + "/add.pb"));
}

TEST_F(CommandTest, ExtractCutsOffAnOpThatRunnelLacks) {
  Write("foreign.pb", GraphDefBytes("text = Arg string\nids = Tokenize(text)\none = Const "
                                    "int64[]{1}\nz = Pack(one, ids)\nreturn"));
  EXPECT_CONTAINS(Out("extract foreign.pb --inputs ids:0 --outputs z:0 -o rest.pb"),
                  "ids:0  int64");
  EXPECT_EQ(Out("run rest.pb -i ids=5 --json"), "{\"z\": [1, 5]}\n");
}

TEST_F(CommandTest, ExtractOverwritesOnlyAModelAndOnlyWhenForced) {
  for (const std::string output : {"out.pb", "out"}) {
    Out("extract model -o " + output);
    EXPECT_CONTAINS(Err("extract model -o " + output), "pass --force");
    Out("extract model --outputs product --force -o " + output);
    EXPECT_EQ(Out("run " + output + " -i x=[[1,1]] --json"), "{\"product\": [[4, 6]]}\n");
  }
  Write("notes/keep.txt", "kept");
  EXPECT_CONTAINS(Err("extract model --force -o notes"), "is not a SavedModel");
  EXPECT_EQ(RunShell("ls . notes", folder_).out,
            ".:\nmodel\nnotes\nout\nout.pb\n\nnotes:\nkeep.txt\n");
}

TEST_F(CommandTest, ExplainShowsWhatIsCompiled) {
  EXPECT_CONTAINS(Out("explain model --device cpu --jit always -i x=[[1,2]]"),
                  "compiled for (float32[1,2])");
  EXPECT_CONTAINS(Out("explain model --device cpu --jit always --show ir"), "dot(");
  EXPECT_CONTAINS(Out("explain model --jit off"), "Nothing is compiled.");
  EXPECT_CONTAINS(Err("explain model --jit sometimes", 2), "sometimes");
}

TEST_F(CommandTest, BenchAndProfileInventInputs) {
  EXPECT_CONTAINS(Out("bench model --seconds 0 --json"), R"("runs": 3, "min_ms": )");
  EXPECT_CONTAINS(
      Out("profile model --runs 1 --warm-up 0 --jit off --optimize 0 --trace trace.json"),
      "product (MatMul)");
  EXPECT_CONTAINS(Read("trace.json"), R"({"name":"product","cat":"step","ph":"X")");
}

TEST_F(CommandTest, ProfileShowsTheCompiledCodeThatRuns) {
  EXPECT_CONTAINS(Out("profile model --warm-up 0 --jit always --trace trace.json"),
                  "(compiled code)");
  for (const std::string category : {"load", "plan", "compile", "run", "code"})
    EXPECT_CONTAINS(Read("trace.json"), R"("cat":")" + category + '"');
}

TEST_F(CommandTest, BenchReportsTheErrorBesideTheGainOfAPrecision) {
  const std::string text = Out("bench model --seconds 0 --precision int8");
  EXPECT_CONTAINS(text, "times as fast as exact");
  EXPECT_CONTAINS(text, "is off by 0% of its norm");
  EXPECT_CONTAINS(Out("bench model --seconds 0 --precision int8 --json"), R"("exact_p50_ms": )");
  EXPECT_CONTAINS(Err("bench model --precision int4", 2), "int4");
}

TEST_F(CommandTest, CompileWritesAHeaderAndAnObjectFile) {
  const std::string command = R"(compile model --class a::B -o b --shapes '{"x":[1,2]}')";
  EXPECT_EQ(Out(command), "");
  EXPECT_CONTAINS(*ReadFile(folder_ + "/b.h"), "Input<float, 2> x;");
  EXPECT_TRUE(ReadFile(folder_ + "/b.o")->starts_with("\177ELF"));
  EXPECT_CONTAINS(Err(command), "pass --force");
}

TEST_F(CommandTest, CompileSaysWhatItCannotDo) {
  const std::string command = "compile model --class B -o b ";
  EXPECT_CONTAINS(Err(command), "give its sizes with --shapes");
  EXPECT_CONTAINS(Err(command + R"(--shapes '{"x":[1,3]}')"), "the model takes [?,2]");
  EXPECT_CONTAINS(Err(command + R"(--shapes '{"x":[-1,2]}')"), "a list of sizes");
  EXPECT_CONTAINS(Err(command + R"(-s add --shapes '{"delta":[2,2]}')"),
                  "variable 'w' is not a constant");
  Write("fill.pb",
        GraphDefBytes("n = Arg int32[1]\none = Const int32[]{1}\ny = Fill(n, one)\nreturn"));
  EXPECT_CONTAINS(Err("compile fill.pb --class B -o b"), "node 'y' (Fill)");
  EXPECT_FALSE(Exists(folder_ + "/b.o"));
}

}  // namespace

}  // namespace runnel
