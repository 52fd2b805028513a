#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <filesystem>
#include <map>
#include <mutex>
#include <thread>

#include "testing/expect.h"
#include "testing/model_files.h"
#include "testing/shell.h"

namespace runnel {
namespace {

// Serves files over HTTP on a loopback port of its own, by the last part of their path.
class ReleaseServer {
 public:
  ReleaseServer() {
    sockaddr_in address = {};
    address.sin_family = AF_INET;
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    socklen_t size = sizeof(address);
    auto* const generic = reinterpret_cast<sockaddr*>(&address);
    if (bind(socket_, generic, size) != 0 || listen(socket_, 4) != 0 ||
        getsockname(socket_, generic, &size) != 0)
      throw std::runtime_error("cannot listen on loopback");
    url_ = "http://127.0.0.1:" + std::to_string(ntohs(address.sin_port));
    thread_ = std::thread([this] {
      for (int client = 0; (client = accept(socket_, nullptr, nullptr)) >= 0; close(client))
        Answer(client);
    });
  }

  ~ReleaseServer() {
    shutdown(socket_, SHUT_RDWR);
    thread_.join();
    close(socket_);
  }

  const std::string& url() const { return url_; }
  int requests() const { return requests_; }

  void Publish(std::map<std::string, std::string> files) {
    const std::lock_guard lock(mutex_);
    files_ = std::move(files);
  }

 private:
  void Answer(int client) {
    std::string request;
    for (char byte = 0; !request.ends_with("\r\n\r\n") && read(client, &byte, 1) == 1;)
      request += byte;
    ++requests_;
    const std::string path = request.substr(0, request.find(" HTTP/"));
    const std::lock_guard lock(mutex_);
    const auto file = files_.find(path.substr(path.rfind('/') + 1));
    const std::string reply = file == files_.end() ? "HTTP/1.0 404 Not Found\r\n\r\n"
                                                   : "HTTP/1.0 200 OK\r\n\r\n" + file->second;
    send(client, reply.data(), reply.size(), MSG_NOSIGNAL);
  }

  const int socket_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  std::string url_;
  std::mutex mutex_;
  std::map<std::string, std::string> files_;
  std::atomic<int> requests_ = 0;
  std::thread thread_;
};

// Stands in for micromamba: makes the prefix, and notes its arguments there.
constexpr const char* kClient =
    "#!/bin/sh\nmkdir \"$5\" && echo \"$CONDA_SUBDIR $@\" >\"$5/arguments\"\n";
constexpr const char* kProgram = "micromamba-linux-64";
constexpr const char* kChecksum = "micromamba-linux-64.sha256";

class EnvironmentTest : public ::testing::Test {
 protected:
  EnvironmentTest() {
    WriteTestFile(folder_ + "/client", kClient);
    WriteTestFile(folder_ + "/packages.txt", "# A comment.\nfirst=1\n\nsecond=2\n");
    // A PATH of just these hides any client that the machine has.
    checksum_ = Shell(R"sh(
      mkdir bin
      for tool in chmod curl cut dirname flock mkdir mv rm sed sha256sum touch; do
        ln -s "$(type -P $tool)" bin/
      done
      sha256sum <client)sh")
                    .out.substr(0, 64);
    PretendToBe("Linux x86_64");
  }

  void PretendToBe(const std::string& machine) const {
    WriteTestFile(folder_ + "/uname", "#!/bin/sh\necho " + machine + "\n");
    Shell("install uname bin");
  }

  ShellResult Shell(const std::string& script) const { return RunShell(script, folder_); }

  ShellResult SetUpEnvironment(const std::string& platform = "") const {
    return Shell(
        "set -euo pipefail\nexport no_proxy=127.0.0.1 PATH=$PWD/bin RUNNEL_CACHE=\"$PWD/a cache\" "
        "RUNNEL_MICROMAMBA_RELEASES=" +
        server_.url() + "\nsource '" + std::filesystem::absolute("tools/environment.sh").string() +
        "'\nprefix=$(environment_for packages.txt " + platform +
        ")\necho \"$(<\"$prefix/arguments\")\"");
  }

  void ExpectFailureLeavesNothing(const std::string& message) const {
    const ShellResult result = SetUpEnvironment();
    EXPECT_EQ(result.exit_code, 1);
    EXPECT_CONTAINS(result.err, message + ". Put micromamba, mamba or conda on PATH");
    EXPECT_EQ(Shell("find 'a cache' -type f ! -name '*.lock'").out, "");
  }

  ReleaseServer server_;
  const std::string folder_ = NewFolder();
  std::string checksum_;
};

TEST_F(EnvironmentTest, DownloadsTheClientAndInstallsOnce) {
  server_.Publish({{kProgram, kClient}, {kChecksum, checksum_ + "\n"}});
  const ShellResult first = SetUpEnvironment();
  ASSERT_EQ(first.exit_code, 0) << first.err;
  EXPECT_CONTAINS(first.out, "--override-channels --channel conda-forge first=1 second=2\n");
  const ShellResult second = SetUpEnvironment();
  EXPECT_EQ(second.out, first.out);
  EXPECT_EQ(second.err, "");
  WriteTestFile(folder_ + "/packages.txt", "third=3\n");
  EXPECT_CONTAINS(SetUpEnvironment().out, "conda-forge third=3\n");
  EXPECT_EQ(server_.requests(), 2);
}

TEST_F(EnvironmentTest, TakesTheClientAndThePackagesOfAnArmMachine) {
  PretendToBe("Linux aarch64");
  server_.Publish(
      {{"micromamba-linux-aarch64", kClient}, {"micromamba-linux-aarch64.sha256", checksum_}});
  WriteTestFile(folder_ + "/packages.txt", "both=1\n[linux-64] x86=2\n[linux-aarch64] arm=3\n");
  const std::string arguments = SetUpEnvironment().out;
  EXPECT_CONTAINS(arguments, "linux-aarch64 create");
  EXPECT_CONTAINS(arguments, "conda-forge both=1 arm=3\n");
}

TEST_F(EnvironmentTest, KeepsAnotherPlatformsPackagesApart) {
  Shell("install client bin/conda");
  EXPECT_CONTAINS(SetUpEnvironment().out, "linux-64 create");
  EXPECT_CONTAINS(SetUpEnvironment("linux-aarch64").out, "linux-aarch64 create");
}

TEST_F(EnvironmentTest, RefusesOtherMachines) {
  PretendToBe("Darwin arm64");
  const ShellResult result = SetUpEnvironment();
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_CONTAINS(result.err,
                  "only Linux on x86-64 or 64-bit Arm is supported, and this is Darwin");
}

TEST_F(EnvironmentTest, PrefersAClientOnThePath) {
  Shell("install client bin/conda");
  EXPECT_CONTAINS(SetUpEnvironment().out, "first=1 second=2");
  EXPECT_EQ(server_.requests(), 0);
}

TEST_F(EnvironmentTest, DiscardsADownloadThatFailsItsChecksum) {
  for (const std::string& checksum : {std::string(64, '0'), std::string()}) {
    server_.Publish({{kProgram, kClient}, {kChecksum, checksum}});
    ExpectFailureLeavesNothing("does not match its checksum");
  }
}

TEST_F(EnvironmentTest, NamesTheFileThatTheServerLacks) {
  server_.Publish({{kProgram, kClient}});
  ExpectFailureLeavesNothing(kChecksum);
  server_.Publish({{kChecksum, checksum_}});
  ExpectFailureLeavesNothing(kProgram);
}

TEST_F(EnvironmentTest, StartsAfreshAfterAFailedInstallation) {
  WriteTestFile(folder_ + "/failing", std::string(kClient) + "exit 1\n");
  Shell("install failing bin/micromamba");
  EXPECT_CONTAINS(SetUpEnvironment().err, "could not install the packages");
  Shell("install client bin/micromamba");
  EXPECT_EQ(SetUpEnvironment().exit_code, 0);
}

}  // namespace

}  // namespace runnel
