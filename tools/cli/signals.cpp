#include "cli/signals.hpp"

#ifndef _WIN32
#include <csignal>
#include <initializer_list>

#include <pthread.h>
#endif

namespace sinew::tools {

#ifdef _WIN32

// There, writeFiles() holds Ctrl-C for the whole process.
void sendSignalsToThisThread(bool /*opensWindow*/) {}

#else

void sendSignalsToThisThread(bool opensWindow) {
    static const pthread_t mainThread = pthread_self();
    const auto passOn = [](int signal) {
        if (pthread_equal(pthread_self(), mainThread) != 0) {
            std::signal(signal, SIG_DFL);
        }
        pthread_kill(mainThread, signal);
    };
    for (const int signal : {SIGHUP, SIGQUIT, SIGINT, SIGTERM}) {
        const bool closesWindow = opensWindow && (signal == SIGINT || signal == SIGTERM);
        if (!closesWindow && std::signal(signal, passOn) == SIG_IGN) {
            std::signal(signal, SIG_IGN); // as under nohup
        }
    }
}

#endif

} // namespace sinew::tools
