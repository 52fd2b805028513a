#include "testing/child_process.h"

#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <stdexcept>

namespace runnel {

std::string Survive(int seconds, absl::FunctionRef<void(Announce)> body) {
  constexpr size_t kRoom = 4096;
  void* const shared =
      mmap(nullptr, kRoom, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  const pid_t child = shared == MAP_FAILED ? -1 : fork();
  if (child < 0) throw std::runtime_error("cannot start a child process");
  auto* const last = static_cast<char*>(shared);
  if (child == 0) {
    [&]() noexcept {
      body([&](std::string_view attempt) {
        last[attempt.copy(last, kRoom - 1)] = '\0';
        const itimerval timer = {.it_interval = {}, .it_value = {.tv_sec = seconds, .tv_usec = 0}};
        setitimer(ITIMER_VIRTUAL, &timer, nullptr);
      });
    }();
    _exit(0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  const std::string attempt = last;
  munmap(shared, kRoom);
  if (status == 0) return "";
  return std::string(WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "A sanitizer's report") +
         " on " + attempt;
}

}  // namespace runnel
