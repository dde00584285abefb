#include <sinew/io/lod.hpp>

#include <fmt/format.h>
#include <meshoptimizer.h>

#include <algorithm>
#include <map>
#include <new>
#include <span>

namespace sinew {
namespace {

using Indices = std::vector<std::uint32_t>;

/// A palette that turns every joint a little about its own origin. In the bind pose a straight limb could lose the
/// vertices at its elbow at no cost, so the simplifier is shown this pose instead.
std::vector<Matrix3x4> bentPalette(const ModelData& data, const SkinData& skin) {
    const Matrix3x4 turn = toMatrix({.rotation = Quaternion{1.0F, 0.11F, 0.13F, 0.17F}}); // 27 degrees
    std::vector<Matrix3x4> bones(data.bones.size(), Matrix3x4::Identity());
    for (const JointData& joint : skin.joints) {
        const Vector3 pivot = invert(joint.inverseBind).col(3);
        bones[joint.bone] = turn;
        bones[joint.bone].col(3) = pivot - transformVector(turn, pivot);
    }
    for (const std::uint32_t bone : parentsFirst(data.bones)) {
        if (const std::int32_t parent = data.bones[bone].parent; parent >= 0) {
            bones[bone] = compose(bones[parent], bones[bone]);
        }
    }
    std::vector<Matrix3x4> palette;
    palette.reserve(skin.joints.size());
    for (const JointData& joint : skin.joints) {
        palette.push_back(bones[joint.bone]);
    }
    return palette;
}

/// Sorted and without zeros, so that equal vertices have equal lists.
std::vector<std::pair<std::uint32_t, float>> influencesOf(const SubmeshData& submesh, std::size_t vertex) {
    std::vector<std::pair<std::uint32_t, float>> found;
    if (!submesh.influenceStarts.empty()) {
        for (std::size_t at = submesh.influenceStarts[vertex]; at < submesh.influenceStarts[vertex + 1]; ++at) {
            if (const auto [joint, weight] = submesh.influences[at]; weight > 0.0F) {
                found.emplace_back(joint, weight);
            }
        }
    }
    std::sort(found.begin(), found.end());
    return found;
}

std::vector<Vector3> posedPositions(const SubmeshData& submesh, std::span<const Matrix3x4> palette) {
    std::vector<Vector3> posed = submesh.positions;
    for (std::size_t vertex = 0; vertex < posed.size(); ++vertex) {
        Vector3 sum = Vector3::Zero();
        float weights = 0.0F;
        for (const auto& [joint, weight] : influencesOf(submesh, vertex)) {
            sum += weight * transformPoint(palette[joint], posed[vertex]);
            weights += weight;
        }
        if (const Vector3 mean = sum / weights; mean.allFinite()) {
            posed[vertex] = mean;
        }
    }
    return posed;
}

/// Sorts vertices into classes, which each attribute divides further.
class Welding {
public:
    explicit Welding(std::size_t vertices) : classes_(vertices) {}

    [[nodiscard]] std::uint32_t classOf(std::uint32_t vertex) const { return classes_[vertex]; }

    /// `values` belong to the listed vertices, or else to all in turn.
    template <typename Value>
    void divideBy(const std::vector<Value>& values, std::span<const std::uint32_t> vertices = {}) {
        divide(values.size(), vertices, [&](std::size_t at) {
            std::array<float, 4> key{};
            std::copy(values[at].begin(), values[at].end(), key.begin());
            return key;
        });
    }

    template <typename KeyOf>
    void divide(std::size_t count, std::span<const std::uint32_t> vertices, const KeyOf& keyOf) {
        std::map<std::pair<std::uint32_t, decltype(keyOf(0))>, std::uint32_t> fresh;
        for (std::size_t at = 0; at < count; ++at) {
            std::uint32_t& current = classes_[vertices.empty() ? at : vertices[at]];
            const auto [entry, isNew] = fresh.try_emplace({current, keyOf(at)}, count_);
            count_ += isNew ? 1 : 0;
            current = entry->second;
        }
    }

private:
    Indices classes_;
    std::uint32_t count_ = 1;
};

/// Joins vertices that differ in nothing but normal and tangent.
Welding weldIgnoringShading(const SubmeshData& submesh) {
    Welding welding{submesh.positions.size()};
    welding.divideBy(submesh.positions);
    welding.divideBy(submesh.colors);
    for (const std::vector<Vector2>& uvs : submesh.uvSets) {
        welding.divideBy(uvs);
    }
    welding.divide(submesh.positions.size(), {}, [&](std::size_t vertex) { return influencesOf(submesh, vertex); });
    for (const MorphTargetData& target : submesh.morphTargets) {
        welding.divideBy(target.positions, target.vertices);
    }
    return welding;
}

class Simplifier {
public:
    Simplifier(const SubmeshData& submesh, std::span<const Matrix3x4> palette, const LodOptions& options)
        : submesh_(submesh), options_(options), posed_(posedPositions(submesh, palette)),
          loose_(weldIgnoringShading(submesh)), strict_(loose_) {
        strict_.divideBy(submesh.normals);
        strict_.divideBy(submesh.tangents);
    }

    [[nodiscard]] std::vector<Indices> levels() const {
        std::vector<Indices> levels;
        while (levels.size() < options_.levels) {
            const Indices& finer = levels.empty() ? submesh_.indices : levels.back();
            const std::size_t triangles = finer.size() / 3;
            const auto target = 3 * static_cast<std::size_t>(static_cast<float>(triangles) * options_.ratio);
            // A level has to get this far to be worth its memory.
            const std::size_t worthwhile = finer.size() - (finer.size() - target) / 5;
            Indices coarser = simplify(finer, strict_, target);
            // Where hard edges hold the simplifier back, as they do everywhere under flat shading, they give way.
            if (coarser.size() > target + (finer.size() - target) / 5) {
                if (Indices softer = simplify(finer, loose_, target); softer.size() < coarser.size()) {
                    coarser = std::move(softer);
                }
            }
            if (coarser.empty() || coarser.size() >= worthwhile) {
                break;
            }
            levels.push_back(std::move(coarser));
        }
        return levels;
    }

private:
    [[nodiscard]] Indices simplify(const Indices& finer, const Welding& welding, std::size_t target) const {
        // meshoptimizer takes any two vertices in one place for a seam, used or not, so it gets one for each class.
        Indices used = finer;
        std::sort(used.begin(), used.end());
        used.erase(std::unique(used.begin(), used.end()), used.end());
        std::map<std::uint32_t, std::uint32_t> pointOfClass;
        Indices pointOfVertex(posed_.size());
        std::vector<Vector3> points;
        std::vector<Indices> members;
        for (const std::uint32_t vertex : used) {
            const auto [entry, isNew] = pointOfClass.try_emplace(welding.classOf(vertex), points.size());
            if (isNew) {
                points.emplace_back(posed_[vertex] + Vector3::Zero()); // it compares bits, so -0 becomes 0
                members.emplace_back();
            }
            pointOfVertex[vertex] = entry->second;
            members[entry->second].push_back(vertex);
        }
        Indices welded(finer.size());
        std::transform(finer.begin(), finer.end(), welded.begin(),
                       [&](std::uint32_t vertex) { return pointOfVertex[vertex]; });

        Indices coarser(finer.size());
        coarser.resize(meshopt_simplify(coarser.data(), welded.data(), welded.size(), points.front().data(),
                                        points.size(), sizeof(Vector3), target, options_.maxError,
                                        meshopt_SimplifyLockBorder, nullptr));
        for (std::size_t first = 0; first < coarser.size(); first += 3) {
            const auto place = [&](std::size_t corner) {
                return submesh_.positions[members[coarser[first + corner]].front()];
            };
            const Vector3 facing = (place(1) - place(0)).cross(place(2) - place(0));
            for (std::uint32_t& corner : std::span{coarser}.subspan(first, 3)) {
                corner = bestFacing(members[corner], facing);
            }
        }
        return coarser;
    }

    /// The one whose normal suits a triangle best.
    [[nodiscard]] std::uint32_t bestFacing(std::span<const std::uint32_t> vertices, const Vector3& facing) const {
        constexpr std::size_t mostTried = 256; // the tip of a cone would otherwise take quadratic time
        vertices = vertices.first(std::min(vertices.size(), submesh_.normals.empty() ? 1 : mostTried));
        return *std::max_element(vertices.begin(), vertices.end(), [&](std::uint32_t a, std::uint32_t b) {
            return submesh_.normals[a].dot(facing) < submesh_.normals[b].dot(facing);
        });
    }

    const SubmeshData& submesh_;
    const LodOptions& options_;
    std::vector<Vector3> posed_;
    Welding loose_;
    Welding strict_;
};

bool wantsLod(const SubmeshData& submesh) {
    return !submesh.indices.empty() && submesh.collapses.empty() && submesh.lodIndices.empty() &&
           submesh.springs.empty();
}

void addLevels(ModelData& data, const LodOptions& options) {
    // Held back until all are made, because a call that fails changes nothing.
    std::vector<std::pair<SubmeshData*, std::vector<Indices>>> made;
    std::vector<Matrix3x4> palette;
    std::int32_t paletteSkin = -1;
    for (MeshData& mesh : data.meshes) {
        if (mesh.skin >= 0 && std::exchange(paletteSkin, mesh.skin) != mesh.skin) {
            palette = bentPalette(data, data.skins[mesh.skin]);
        }
        for (SubmeshData& submesh : mesh.submeshes) {
            if (wantsLod(submesh)) {
                made.emplace_back(&submesh, Simplifier{submesh, palette, options}.levels());
            }
        }
    }
    for (auto& [submesh, levels] : made) {
        submesh->lodIndices = std::move(levels);
    }
}

} // namespace

Result<void> generateLod(ModelData& data, const LodOptions& options) {
    if (!(options.ratio > 0.0F && options.ratio < 1.0F)) {
        return Error{ErrorCode::InvalidArgument,
                     fmt::format("the LOD ratio is {}, but must be above 0 and below 1", options.ratio)};
    }
    if (!(options.maxError >= 0.0F)) {
        return Error{ErrorCode::InvalidArgument,
                     fmt::format("the LOD maxError is {}, but must be 0 or more", options.maxError)};
    }
    try {
        SINEW_TRY(validate(data, options.limits));
        addLevels(data, options);
        return {};
    } catch (const std::bad_alloc&) {
        return Error{ErrorCode::OutOfMemory, "out of memory while generating LOD"};
    }
}

} // namespace sinew
