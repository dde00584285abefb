// What IK goals, and a CrowdWorld's bookkeeping, add to posing a Crowd. docs/performance.md has the method.

#include "peers/anatomy.hpp"
#include "peers/or_throw.hpp"
#include "peers/program.hpp"
#include "peers/timing.hpp"

#include <sinew/instance/crowd_world.hpp>

#include <fmt/format.h>

#include <cstring>

namespace sinew::bench {
namespace {

constexpr std::size_t crowdSize = 5000;

struct CrowdWorkload {
    const char* name;
    bool inWorld;
    bool hasGoals;
};

/// The first is what the others are compared with.
constexpr std::array crowdWorkloads{CrowdWorkload{"crowd", false, false}, CrowdWorkload{"crowd_ik", false, true},
                                    CrowdWorkload{"world", true, false}, CrowdWorkload{"world_ik", true, true}};

/// Ridges that cost next to nothing to find, so that the time is sinew's.
class Ridges final : public Ground {
public:
    Ridges(Vector3 upright, float spacing) : upright_(std::move(upright)), spacing_(spacing) {}

    [[nodiscard]] std::optional<GroundHit> find(const Vector3& ankle) const noexcept override {
        const float ridges = ankle.x() / spacing_;
        const float across = spacing_ * (ridges - static_cast<float>(static_cast<int>(ridges)) - 0.5F);
        const float slope = std::copysign(0.2F, across);
        return GroundHit{ankle + (slope * across - ankle.dot(upright_)) * upright_,
                         upright_ - slope * Vector3::UnitX()};
    }

private:
    Vector3 upright_;
    float spacing_;
};

/// Members in a row, each facing its own way, who all look at one point.
class Cast {
public:
    explicit Cast(const Character& character)
        : anatomy_(anatomyOf(character)), height_(character.rig.height), ground_(anatomy_.upright, 0.7F * height_) {}

    [[nodiscard]] Transform placement(std::size_t member) const {
        return {
            {0.01F * height_ * static_cast<float>(member), 0.0F, 0.0F},
            Quaternion{Eigen::AngleAxisf{static_cast<float>(2.0 * startPhase(3 * member) - 1.0), anatomy_.upright}}};
    }

    static void play(Mixer& mixer, std::size_t member) {
        for (std::uint32_t clip = 0; clip < clipWeights.size(); ++clip) {
            orThrow(mixer.blendCycle(AnimationId{clip}, clipWeights[clip], 0.0F));
        }
        orThrow(mixer.setPhase(static_cast<float>(startPhase(member))));
    }

    void setGoals(IkGoals& goals) const {
        const auto& [spine, neck, head] = anatomy_.spine;
        goals.setGround(&ground_);
        orThrow(goals.setFeet(
            {.pelvis = anatomy_.pelvis, .legs = std::array{Leg{anatomy_.legs[0]}, Leg{anatomy_.legs[1]}}}));
        const Vector3 facing = Vector3::UnitX().cross(anatomy_.upright);
        orThrow(goals.setAim({.chain = std::array<AimJoint, 3>{{{spine, 0.3F}, {neck, 0.4F}, {head, 0.7F}}},
                              .target = height_ * (25.0F * Vector3::UnitX() + 60.0F * facing + 5.0F * anatomy_.upright),
                              .forward = anatomy_.forward,
                              .offset = anatomy_.eye}));
    }

private:
    Anatomy anatomy_;
    float height_;
    Ridges ground_;
};

Transform asAWorldKeepsIt(const Transform& placement) {
    PreciseTransform kept;
    orThrow(kept.set(placement));
    return kept.transform();
}

/// A Crowd or a CrowdWorld that advances and poses everyone in each step.
class Troop {
public:
    Troop(const Character& character, const Cast& cast, const CrowdWorkload& workload)
        : slots_(character.core->paletteSize()), crowd_(character.core, workload.inWorld ? 0 : crowdSize),
          palettes_(crowd_.size() * slots_, Matrix3x4::Zero()) {
        const KindId kind = orThrow(world_.addKind(character.core));
        for (std::size_t member = 0; member < crowdSize; ++member) {
            if (workload.inWorld) {
                members_.push_back(orThrow(world_.add(kind, cast.placement(member))));
            }
            Cast::play(workload.inWorld ? members_.back()->mixer() : crowd_.mixer(member), member);
            if (workload.hasGoals) {
                IkGoals& goals = *orThrow(workload.inWorld ? members_.back()->ik() : crowd_.ik(member));
                cast.setGoals(goals);
                orThrow(workload.inWorld ? Result<void>{}
                                         : goals.setWorldTransform(asAWorldKeepsIt(cast.placement(member))));
            }
        }
    }

    void run(std::size_t steps) {
        for (std::size_t step = 0; step < steps; ++step) {
            if (members_.empty()) {
                orThrow(crowd_.update(stepSeconds, {palettes_}));
            } else {
                world_.advance(stepSeconds);
                orThrow(world_.pose({}, {.cull = false, .steps = std::array{DetailStep{}}}));
            }
        }
    }

    [[nodiscard]] bool hasPosesOf(const Troop& other) const {
        for (std::size_t member = 0; member < crowdSize; ++member) {
            if (std::memcmp(palette(member), other.palette(member), slots_ * sizeof(Matrix3x4)) != 0) {
                return false;
            }
        }
        return true;
    }

private:
    [[nodiscard]] const void* palette(std::size_t member) const {
        return members_.empty() ? &palettes_[member * slots_] : members_[member]->deformation().palette.data();
    }

    std::size_t slots_;
    Crowd crowd_;
    OutputBuffer<Matrix3x4> palettes_;
    CrowdWorld world_;
    std::vector<CrowdMember*> members_;
};

std::vector<Record> compareCrowds(const Options& options) {
    std::vector<Record> records;
    for (const std::string& name : options.models) {
        const Character character = loadCharacter(name, options.assets);
        const Cast cast{character};
        std::vector<CrowdWorkload> chosen;
        std::vector<std::unique_ptr<Troop>> troops;
        std::vector<Task> tasks;
        for (const CrowdWorkload& workload : crowdWorkloads) {
            if (!chosen.empty() && !options.wants(workload.name)) {
                continue;
            }
            Troop& troop = *troops.emplace_back(std::make_unique<Troop>(character, cast, workload));
            troop.run(2);
            for (std::size_t other = 0; other < chosen.size(); ++other) {
                if (troop.hasPosesOf(*troops[other]) != (workload.hasGoals == chosen[other].hasGoals)) {
                    throw std::runtime_error{
                        fmt::format("{} and {} on {} must have equal poses just if they have equal "
                                    "goals",
                                    workload.name, chosen[other].name, name)};
                }
            }
            chosen.push_back(workload);
            tasks.emplace_back([&troop](std::size_t steps) { troop.run(steps); });
        }
        const std::vector<double> times = timeInTurns(tasks, options.rounds);
        for (std::size_t index = 0; index < chosen.size(); ++index) {
            if (!options.json) {
                fmt::print("{:<20} {:<9} {:>6.2f} ms {:>5.0f} ns a member {:>5.2f} times the crowd's\n", name,
                           chosen[index].name, 1e-6 * times[index], times[index] / crowdSize, times[index] / times[0]);
            }
            if (index > 0) {
                records.push_back({chosen[index].name, name, chosen[0].name, times[0] / times[index]});
            }
        }
    }
    return records;
}

} // namespace
} // namespace sinew::bench

int main(int argc, char** argv) {
    using namespace sinew::bench;
    std::vector<std::string> names;
    for (const CrowdWorkload& workload : std::span{crowdWorkloads}.subspan(1)) {
        names.emplace_back(workload.name);
    }
    return runProgram({"sinew_bench_crowds",
                       "Times 5,000 members with feet and an aim, and in a CrowdWorld, against a Crowd.", names,
                       characterNames(), compareCrowds},
                      argc, argv);
}
