// The software adapter against Mesa's two rasterisers, which draw the same frames through the OpenGL ES adapter.

#include "app/pictures.hpp"
#include "peers/or_throw.hpp"
#include "peers/program.hpp"
#include "peers/timing.hpp"
#include "render/parade.hpp"

#include <sinew/io/load.hpp>

#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace sinew::bench {
namespace {

struct Subject {
    std::shared_ptr<const CoreModel> core;
    AnimationId walk{};
    std::size_t side = 0;
};

struct MesaDriver {
    const char* name;
    const char* label;
    const char* version; // for MESA_GLES_VERSION_OVERRIDE
    double target;
};

// ES 2.0 takes its palettes from uniforms, which can be the faster way on a CPU, so both are tried.
constexpr std::array<MesaDriver, 3> mesaDrivers{{{"softpipe", "softpipe", "3.0", 5.0},
                                                 {"llvmpipe", "llvmpipe", "3.0", 1.0},
                                                 {"llvmpipe", "llvmpipe-es2", "2.0", 1.0}}};

void checkAgreement(Parade& peer, const Subject& subject, const MesaDriver& driver) {
    if (peer.driver().find(driver.name) == std::string::npos) {
        throw std::runtime_error{fmt::format("asked for {}, but got {}", driver.name, peer.driver())};
    }
    Parade own{subject.core, subject.walk, subject.side, app::AdapterKind::Software};
    own.drawFrame();
    peer.drawFrame();
    const app::ImageDiff likeness = app::compare(own.picture(), peer.picture(), paradeBackground);
    if (likeness.overlap < 0.98 || likeness.meanDifference >= 6.0) {
        throw std::runtime_error{fmt::format("{} draws another picture: overlap {:.4f}, mean difference {:.2f}",
                                             driver.label, likeness.overlap, likeness.meanDifference)};
    }
}

/// Mesa chooses its driver once, so each runs in a process of its own, which draws a frame when it is asked to.
class MesaProcess {
public:
    MesaProcess(const Subject& subject, const MesaDriver& driver) {
        std::array<int, 2> ends{};
        std::fflush(stdout);
        if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0 || (child_ = fork()) < 0) {
            throw std::runtime_error{"no process could be started for Mesa"};
        }
        socket_ = ends[child_ == 0 ? 1 : 0];
        close(ends[child_ == 0 ? 0 : 1]);
        if (child_ == 0) {
            serve(subject, driver);
            _exit(0);
        }
        drawFrame(); // which waits until it has compiled its shaders
    }
    MesaProcess(const MesaProcess&) = delete;
    MesaProcess& operator=(const MesaProcess&) = delete;
    ~MesaProcess() {
        shutdown(socket_, SHUT_RDWR);
        close(socket_);
        waitpid(child_, nullptr, 0);
    }

    double drawFrame() const {
        double milliseconds = 0.0;
        if (send(socket_, "", 1, MSG_NOSIGNAL) != 1 ||
            recv(socket_, &milliseconds, sizeof milliseconds, MSG_WAITALL) != sizeof milliseconds) {
            throw std::runtime_error{"Mesa's process failed"};
        }
        return milliseconds;
    }

private:
    void serve(const Subject& subject, const MesaDriver& driver) const {
        setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
        setenv("GALLIUM_DRIVER", driver.name, 1);
        setenv("LP_NUM_THREADS", "0", 1);
        setenv("MESA_GLES_VERSION_OVERRIDE", driver.version, 1);
        try {
            Parade parade{subject.core, subject.walk, subject.side, app::AdapterKind::Gles};
            checkAgreement(parade, subject, driver);
            for (char request = 0; recv(socket_, &request, 1, 0) == 1;) {
                const double milliseconds = parade.drawFrame();
                send(socket_, &milliseconds, sizeof milliseconds, MSG_NOSIGNAL);
            }
        } catch (const std::exception& failure) {
            fmt::print(stderr, "{}\n", failure.what());
        }
    }

    pid_t child_ = 0;
    int socket_ = -1;
};

void compareOn(const Subject& subject, const Record& named, const Options& options, std::vector<Record>& records) {
    std::vector<std::unique_ptr<MesaProcess>> peers;
    peers.reserve(mesaDrivers.size());
    for (const MesaDriver& driver : mesaDrivers) {
        peers.push_back(std::make_unique<MesaProcess>(subject, driver));
    }
    ThreadPool pool{2};
    Parade own{subject.core, subject.walk, subject.side, app::AdapterKind::Software};
    Parade tiled{subject.core, subject.walk, subject.side, app::AdapterKind::Software, &pool};
    for (int frame = 0; frame < 2; ++frame) { // as many as Mesa has drawn
        own.drawFrame();
        tiled.drawFrame();
    }
    std::array<std::vector<double>, mesaDrivers.size() + 2> times;
    for (std::size_t round = 0; round < options.rounds; ++round) {
        for (std::size_t peer = 0; peer < peers.size(); ++peer) {
            times[peer].push_back(peers[peer]->drawFrame());
        }
        times[peers.size()].push_back(own.drawFrame());
        times.back().push_back(tiled.drawFrame());
    }
    const double alone = median(times[peers.size()]);
    if (!options.json) {
        const Image picture = own.picture();
        fmt::print("{} of {}: {} triangles cover {:.0f}% of the picture\n  {:<13}{:9.2f} ms; {:.2f} on two threads\n",
                   named.workload, named.model, own.counters().triangles,
                   100.0 * app::compare(picture, picture, paradeBackground).covered, "sinew", alone,
                   median(times.back()));
    }
    for (std::size_t peer = 0; peer < peers.size(); ++peer) {
        const MesaDriver& driver = mesaDrivers[peer];
        const double ratio = median(times[peer]) / alone;
        records.push_back({named.workload, named.model, driver.label, ratio});
        if (!options.json) {
            fmt::print("  {:<13}{:9.2f} ms, {:.2f} times as long", driver.label, ratio * alone, ratio);
            fmt::print("{}\n", subject.side == 1 ? ""
                                                 : fmt::format(" (target {}){}", driver.target,
                                                               ratio < driver.target ? " MISS" : ""));
        }
    }
}

std::vector<Record> compareRasterisers(const Options& options) {
    std::vector<Record> records;
    for (const std::string& model : options.models) {
        const bool paladin = model == "paladin";
        const auto core =
            orThrow(loadCoreModel(options.assets / (paladin ? "cal3d/paladin/paladin.cfg" : "gltf/Knight.glb")));
        const AnimationId walk = orThrow(core->findAnimation(paladin ? "paladin_walk" : "Walking_A"));
        for (const std::string& workload : options.workloads) {
            compareOn({core, walk, workload == "crowd" ? 10U : 1U}, {workload, model}, options, records);
        }
    }
    return records;
}

} // namespace
} // namespace sinew::bench

int main(int argc, char** argv) {
    return sinew::bench::runProgram({"sinew_bench_render",
                                     "Times the software adapter against Mesa's softpipe and llvmpipe, on one thread.",
                                     {"crowd", "portrait"},
                                     {"paladin", "Knight.glb"},
                                     sinew::bench::compareRasterisers},
                                    argc, argv);
}
