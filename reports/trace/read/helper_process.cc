#include "reports/trace/read/helper_process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

#include "reports/trace/read/definitions.h"

namespace waitscope::trace {
namespace {

constexpr int kLongestAnswerSeconds = 120;  // Of processor time.

struct Reply {
  HelperProcess::Words words;
  std::array<char, 1024> error{};
};

[[noreturn]] void serve(int socket,
                        const std::function<HelperProcess::Words(HelperProcess::Words)>& answer) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  for (const int signal : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGVTALRM})
    std::signal(signal, SIG_DFL);
  dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
  HelperProcess::Words question;
  while (TEMP_FAILURE_RETRY(recv(socket, &question, sizeof question, 0)) == sizeof question) {
    const itimerval limit{.it_value = {.tv_sec = kLongestAnswerSeconds}};
    setitimer(ITIMER_VIRTUAL, &limit, nullptr);
    Reply reply;
    try {
      reply.words = answer(question);
    } catch (const std::exception& error) {
      std::strncpy(reply.error.data(), error.what(), reply.error.size() - 1);
    }
    send(socket, &reply, sizeof reply, MSG_NOSIGNAL);
  }
  _exit(0);
}

}  // namespace

HelperProcess::HelperProcess(const std::function<Words(Words)>& answer) {
  std::array<int, 2> ends{-1, -1};
  const bool has_socket = socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) == 0;
  socket_ = Descriptor(ends[0]);
  const Descriptor other_end(ends[1]);
  if (!has_socket || (id_ = fork()) < 0) {
    throw TraceError(std::string("no process could be started to read it: ") + strerror(errno));
  }
  if (id_ != 0) return;
  socket_ = Descriptor();
  serve(other_end.get(), answer);
}

HelperProcess::~HelperProcess() {
  shutdown(socket_.get(), SHUT_RDWR);
  TEMP_FAILURE_RETRY(waitpid(id_, nullptr, 0));
}

void HelperProcess::ask(Words question) {
  send(socket_.get(), &question, sizeof question, MSG_NOSIGNAL);
}

HelperProcess::Words HelperProcess::await_answer() {
  Reply reply;
  if (TEMP_FAILURE_RETRY(recv(socket_.get(), &reply, sizeof reply, 0)) != sizeof reply) {
    throw TraceError("it is damaged, and the OTF2 library failed on it");
  }
  if (reply.error.front() != 0) throw TraceError(reply.error.data());
  return reply.words;
}

}  // namespace waitscope::trace
