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
    std::vector<Vertex> vertices;        ///< In the Rig's order.
    std::vector<Float4> tangents;        ///< Beside `vertices`, or empty.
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

/// Where a vertex buffer keeps its attributes, in bytes.
struct VertexForm {
    std::size_t stride = 0;
    bool normals = false;
    bool tangents = false;
    bool separate = false;          ///< The normals have a buffer of their own, with the same stride.
    std::size_t directionBits = 32; ///< With 10 or 16, sinew packs normals and tangents. The peers write floats.
};

/// One character, skinned again and again from a palette that is given.
struct Skinning {
    VertexForm form;
    bool unitNormals = false;
    bool nonUniformScale = false; ///< Every bone has it. The form must have tangents.
    std::size_t morphs = 0;       ///< How many are in use. Each moves the positions and normals of a tenth of the mesh.
    bool morphedBefore = false;   ///< They were added to the mesh before it was baked, which leaves plain skinning.

    [[nodiscard]] const std::vector<RigVertex>& verticesOf(const Rig& rig) const {
        return form.tangents ? rig.tangentVertices : rig.vertices;
    }

    [[nodiscard]] std::vector<Affine> paletteOf(const Rig& rig) const {
        constexpr Float3 scale{1.2F, 1.0F, 0.85F};
        std::vector<Affine> palette = rig.palette;
        for (Affine& matrix : palette) {
            for (std::size_t element = 0; element < 12 && nonUniformScale; ++element) {
                matrix[element / 4][element % 4] *= scale[element / 4];
            }
        }
        return palette;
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
    float skinned = 0.0F;   ///< From the same palette.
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
    /// Null if it cannot do that work.
    [[nodiscard]] virtual std::unique_ptr<Runner> start(const Skinning& /*skinning*/) { return nullptr; }
};

/// `rig` must outlive the contender.
std::unique_ptr<Contender> makeOzzContender(const Rig& rig);

} // namespace sinew::bench
