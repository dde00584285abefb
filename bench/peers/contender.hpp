#pragma once

#include "peers/rig.hpp"

#include <cmath>
#include <cstddef>
#include <memory>
#include <new>
#include <span>
#include <string_view>

namespace sinew::bench {

inline constexpr float stepSeconds = 1.0F / 60.0F;
inline constexpr std::array<float, 3> clipWeights{0.5F, 0.3F, 0.2F};

/// Where in the cycle a member starts, from 0 to 1. The golden ratio puts neighbours far apart.
/// No step of the first lands on the seam of a loop, where rounding would choose between two poses.
inline double startPhase(std::size_t member) {
    return std::fmod(0.303 + 0.6180339887498949 * static_cast<double>(member), 1.0);
}

struct Vertex {
    Float3 position;
    Float3 normal;
};

/// Starts every contender's output on a cache line.
template <typename T>
struct LineAllocator {
    using value_type = T;
    static constexpr std::align_val_t alignment{64};

    LineAllocator() = default;
    template <typename U>
    LineAllocator(const LineAllocator<U>& /*other*/) noexcept {}

    T* allocate(std::size_t count) { return static_cast<T*>(::operator new(count * sizeof(T), alignment)); }
    void deallocate(T* memory, std::size_t /*count*/) noexcept { ::operator delete(memory, alignment); }
    bool operator==(const LineAllocator& /*other*/) const noexcept { return true; }
};

template <typename T>
using OutputBuffer = std::vector<T, LineAllocator<T>>;

/// What the last step left for one member. A workload fills one of the three lists.
struct Output {
    std::vector<Affine> localTransforms; ///< By bone.
    std::vector<Affine> palette;         ///< By slot.
    std::vector<Vertex> vertices;        ///< In file order.
};

/// The first clip, sampled into a local pose.
struct Sampling {
    std::span<const float> times; ///< One for each step, round and round. It outlives the runner.
    bool seeking = false;         ///< The times are random.
};

/// How the last clip joins the others. Unless it is mixed with them, it loops at its own pace.
enum class Layering : std::uint8_t {
    Mixed,
    Masked,   ///< It overrides the upper body by its weight.
    Additive, ///< Its difference from its own first frame is added, at half weight.
};

/// Characters that play the clips as cycles, with clipWeights, from their startPhase().
struct Playback {
    std::size_t members = 1;
    bool poses = false; ///< A step advances by stepSeconds and computes the palettes.
    bool skins = false; ///< A step writes every member's vertices.
    bool unitNormals = false;
    bool cloth = false; ///< A step also moves the springs, with Cal3D's forces, from the bind pose.
    Layering layering = Layering::Mixed;
    std::size_t clips = clipWeights.size(); ///< How many of them play. One plays at full weight.

    /// ozz scales an added rotation by nlerp, which is exact at a half, so the outputs can be checked as closely as a
    /// blend's.
    [[nodiscard]] constexpr float weightOf(std::size_t clip) const {
        const bool added = layering == Layering::Additive && clip + 1 == clipWeights.size();
        return clips == 1 ? 1.0F : added ? 0.5F : clipWeights[clip];
    }
};

/// One contender, set up for one workload.
class Runner {
public:
    virtual ~Runner() = default;
    virtual void run(std::size_t steps) = 0;
    [[nodiscard]] virtual Output output(std::size_t member) const = 0;
};

/// How far a peer's method puts it from sinew, as fractions of the character's height.
struct Accuracy {
    float oneClip = 0.0F;
    float blended = 0.0F;
    bool normalises = true; ///< If not, it is timed without, and only its normals' directions are compared.
};

/// An animation library with one character loaded. It outlives its runners. Failures throw std::runtime_error.
class Contender {
public:
    virtual ~Contender() = default;
    [[nodiscard]] virtual std::string_view name() const = 0;
    [[nodiscard]] virtual Accuracy accuracy() const = 0;
    [[nodiscard]] virtual bool hasCloth() const { return false; }
    [[nodiscard]] virtual bool hasLayers() const { return false; }
    [[nodiscard]] virtual std::unique_ptr<Runner> start(const Sampling& sampling) = 0;
    [[nodiscard]] virtual std::unique_ptr<Runner> start(const Playback& playback) = 0;
};

/// `rig` must outlive the contender.
std::unique_ptr<Contender> makeOzzContender(const Rig& rig);

} // namespace sinew::bench
