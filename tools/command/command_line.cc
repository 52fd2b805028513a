#include "tools/command/command_line.h"

#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>

#include "CLI/CLI.hpp"
#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "api/engine/guard.h"
#include "tools/command/commands.h"
#include "tools/command/serve_command.h"

namespace runnel {
namespace {

constexpr int kFailure = 1, kUsageError = 2;

using Command = absl::Status (*)(const CommandOptions&, std::string&);

class CommandLine {
 public:
  CommandLine() {
    app_.require_subcommand(1);
    app_.set_version_flag("--version", "runnel " RUNNEL_VERSION);
    app_.footer("Exit status: 0 on success, 1 on failure, 2 for a mistake in the command line.");
    app_.failure_message([](const CLI::App*, const CLI::Error& error) {
      return "runnel: " + std::string(error.what()) + "\nTry --help.\n";
    });

    CLI::App& run = Runs(Add("run", "Run a model once", RunCommand));
    run.add_flag("--json", options_.json, "Print all the outputs as JSON, not a summary");
    run.add_option("--output-dir,--outdir", options_.output_folder,
                   "Write each output to DIR/KEY.npy")
        ->type_name("DIR");
    run.add_flag("--force,--overwrite", options_.force, "Replace those files if they exist");

    CLI::App& inspect = Add("inspect", "List a model's tags, signatures and ops", InspectCommand);
    inspect.add_flag("--json", options_.json, "Print JSON");
    inspect.add_option("-s,--signature,--signature_def", options_.signature, "List only this one")
        ->type_name("NAME");
    Chooses(Add("check", "Load a model, and list the missing ops or other faults that stop it",
                CheckCommand));

    CLI::App& bench = Runs(
        Add("bench", "Time loading, the first call and steady calls; inputs not given are zeros",
            BenchCommand));
    bench.add_option("--seconds", options_.seconds, "How long to time steady calls")
        ->check(CLI::Range(0.0, 1e6))
        ->capture_default_str();
    bench.add_flag("--json", options_.json, "Print JSON");

    CLI::App& profile = Runs(Add(
        "profile", "Show the time by op and by node; inputs not given are zeros", ProfileCommand));
    profile.add_option("--runs", options_.runs, "How many calls to average")
        ->check(CLI::PositiveNumber)
        ->capture_default_str();
    profile
        .add_option("--warm-up", options_.seconds,
                    "First call it until this many seconds pass with no compile")
        ->check(CLI::NonNegativeNumber)
        ->capture_default_str();
    profile.add_option("--top", options_.top, "How many rows each table has")
        ->check(CLI::PositiveNumber)
        ->capture_default_str();
    profile.add_option("--trace", options_.trace, "Write a trace for Perfetto or Chrome")
        ->type_name("FILE");

    Runs(Add("explain",
             "List a call's steps, where each runs, and what is compiled; inputs not given are "
             "zeros",
             ExplainCommand))
        .add_option("--show", options_.listing, "Print the compiled code in this form instead")
        ->check(CLI::IsMember({"ir", "schedule", "assembly", "graphviz", "gpu-schedule", "ptx"}));

    CLI::App& extract = Chooses(
        Add("extract", "Write a part of a model, with its variables frozen", ExtractCommand));
    extract
        .add_option("--inputs", options_.input_tensors,
                    "Tensors to cut at, in place of the signature's inputs")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->type_name("A:0,B:0");
    extract
        .add_option("-o,--output", options_.output,
                    "A GraphDef if it ends in .pb, and otherwise a SavedModel's folder")
        ->required()
        ->type_name("OUT");
    extract.add_flag("--force", options_.force, "Replace OUT if it exists");

    CLI::App& compile =
        Chooses(Add("compile", "Write a model as a C++ header and an object file", CompileCommand));
    compile.add_option("--class", options_.cpp_class, "The class to define")
        ->required()
        ->type_name("SPACE::NAME");
    compile
        .add_option_function<std::string>(
            "--shapes", [this](const std::string& shapes) { options_.shapes.push_back(shapes); },
            R"(The inputs' shapes, such as {"x": [1, 64]}; repeat it to compile for several)")
        ->trigger_on_parse()
        ->type_name("JSON");
    compile
        .add_option("--cpu", options_.cpu,
                    "The least that the code needs: SSE2, AVX2, AVX-512 or 64-bit Arm")
        ->check(CLI::IsMember({"x86-64", "x86-64-v3", "x86-64-v4", "aarch64"}))
        ->capture_default_str();
    compile.add_option("-o,--output", options_.output, "Write STEM.h and STEM.o")
        ->required()
        ->type_name("STEM");
    compile.add_flag("--force", options_.force, "Replace those files if they exist");

    // The server reads its own flags, so this serves only the help.
    app_.add_subcommand("serve", "Serve models over REST and gRPC, as TensorFlow Serving does");
  }

  int Main(int argc, char** argv) {
    if (argc > 1 && std::string_view(argv[1]) == "serve") {
      std::fprintf(stderr, "runnel: %s\n", ExecuteServer(argv).ToString().c_str());
      return kFailure;
    }
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? EXIT_SUCCESS : kUsageError;
    }
    std::string out;
    absl::Status status =
        Guard([&] { return commands_.at(app_.get_subcommands().front())(options_, out); });
    if (std::fwrite(out.data(), 1, out.size(), stdout) != out.size() || std::fflush(stdout) != 0)
      status.Update(absl::ErrnoToStatus(errno, "cannot write the output"));
    if (status.ok()) return EXIT_SUCCESS;
    std::fprintf(stderr, "runnel: %s\n", status.ToString().c_str());
    return kFailure;
  }

 private:
  CLI::App& Add(const std::string& name, const std::string& description, Command command) {
    CLI::App& sub = *app_.add_subcommand(name, description);
    commands_[&sub] = command;
    sub.add_option("model,--dir", options_.model,
                   "A SavedModel's folder, or a frozen GraphDef (.pb or .pbtxt)")
        ->required();
    sub.add_option_function<std::vector<std::string>>(
           "--tags,--tag_set", [this](const auto& tags) { options_.tags = tags; },
           "Which of a SavedModel's graphs; by default the only one, or serve")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->type_name("TAG,TAG");
    return sub;
  }

  CLI::App& Chooses(CLI::App& sub) {
    sub.add_option("-s,--signature,--signature_def", options_.signature,
                   "By default the only one, or serving_default")
        ->type_name("NAME");
    sub.add_option("--outputs", options_.output_tensors,
                   "Tensors of the graph, in place of the signature's outputs")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->type_name("C:0,D:0");
    return sub;
  }

  CLI::App& Runs(CLI::App& sub) {
    Chooses(sub);
    // One value at a time, since a list option would split a literal at its brackets.
    sub.add_option_function<std::string>(
           "-i,--input", [this](const std::string& input) { options_.inputs.push_back(input); },
           "KEY=FILE (.npy, .npz or .json), KEY=LITERAL such as x=[[1,2]], or a .npz or .json file "
           "of several inputs; repeatable")
        ->trigger_on_parse()
        ->type_name("KEY=VALUE");
    const auto add_inputs = [this](const std::string& list) {
      for (const std::string_view input : absl::StrSplit(list, ';', absl::SkipWhitespace()))
        options_.inputs.emplace_back(absl::StripAsciiWhitespace(input));
    };
    sub.add_option_function<std::string>("--inputs", add_inputs,
                                         "Several inputs, as saved_model_cli takes them")
        ->type_name("A=A.npy;B=B.npz[NAME]");
    const auto set_timeout = [this](double seconds) {
      options_.settings.timeout_ms = static_cast<int64_t>(std::ceil(seconds * 1e3));
    };
    sub.add_option_function<double>("--timeout", set_timeout,
                                    "As RUNNEL_TIMEOUT_MS, but in seconds")
        ->check(CLI::Range(0.0, 1e9))
        ->type_name("SECONDS");
    return Opens(sub);
  }

  CLI::App& Opens(CLI::App& sub) {
    sub.add_option("--device", options_.settings.device, "As RUNNEL_DEVICE")
        ->check(CLI::IsMember({"auto", "cpu", "gpu"}));
    sub.add_option("--jit", options_.settings.jit, "As RUNNEL_JIT")
        ->check(CLI::IsMember({"auto", "off", "always", "require"}));
    sub.add_option("--deterministic", options_.settings.deterministic, "As RUNNEL_DETERMINISTIC")
        ->type_name("0|1");
    sub.add_option("--precision", options_.settings.precision, "As RUNNEL_PRECISION")
        ->check(CLI::IsMember({"exact", "bfloat16", "int8"}));
    sub.add_option("--tf32", options_.settings.tf32, "As RUNNEL_TF32")->type_name("0|1");
    sub.add_option("--allowed-folder", options_.settings.allowed_folder, "As RUNNEL_ALLOWED_FOLDER")
        ->type_name("DIR");
    sub.add_option("--code-cache", options_.settings.code_cache, "As RUNNEL_CODE_CACHE")
        ->type_name("DIR");
    sub.add_option("--max-memory-mb", options_.settings.max_memory_mb, "As RUNNEL_MAX_MEMORY_MB")
        ->type_name("N");
    sub.add_option("--max-call-depth", options_.settings.max_call_depth, "As RUNNEL_MAX_CALL_DEPTH")
        ->type_name("N");
    sub.add_option("--max-nesting", options_.settings.max_nesting, "As RUNNEL_MAX_NESTING")
        ->type_name("N");
    sub.add_option("--threads", options_.settings.threads,
                   "As RUNNEL_THREADS; by default one for each CPU")
        ->type_name("N");
    sub.add_option("--onednn", options_.settings.onednn, "As RUNNEL_ONEDNN")->type_name("0|1");
    sub.add_option("--optimize", options_.settings.optimize, "As RUNNEL_OPTIMIZE")
        ->type_name("0|1");
    return sub;
  }

  CLI::App app_{"Runs TensorFlow models as they were exported.", "runnel"};
  CommandOptions options_;
  std::map<const CLI::App*, Command> commands_;
};

}  // namespace
}  // namespace runnel

int runnel_command_main(int argc, char** argv) {
  // `bazel run` starts a program elsewhere, and says where the user is.
  if (const char* folder = std::getenv("BUILD_WORKING_DIRECTORY");
      folder != nullptr && chdir(folder) != 0) {
    std::perror("runnel: cannot enter BUILD_WORKING_DIRECTORY");
    return runnel::kFailure;
  }
  return runnel::CommandLine().Main(argc, argv);
}
