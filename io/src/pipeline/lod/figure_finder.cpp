#include "pipeline/lod/figure_finder.hpp"

#include "pipeline/lod/poses.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

namespace sinew::detail {
namespace {

/// A submesh at rest.
struct Piece {
    SubmeshPlace place;
    std::span<const Vector3> vertices;
    Bounds bounds;
    std::size_t triangles = 0;
    std::size_t bones = 1; // that it is skinned to, since a character has many and scenery few
    float reach = 0.0F;    // of its furthest corner, from the centre being tried
};
using Pieces = std::vector<Piece*>;

std::vector<Piece> piecesOf(const ModelData& data, std::span<const SubmeshPlace> places,
                            std::span<const Vector3> rest) {
    std::vector<Piece> pieces;
    for (const SubmeshPlace& place : places) {
        const SubmeshData& submesh = data.meshes[place.mesh].submeshes[place.submesh];
        Piece& piece = pieces.emplace_back(Piece{place, rest.first(submesh.positions.size())});
        rest = rest.subspan(piece.vertices.size());
        std::ranges::for_each(piece.vertices, [&](const Vector3& at) { piece.bounds.extend(at); });
        std::set<std::uint32_t> joints;
        for (const auto& [joint, weight] : submesh.influences) {
            if (weight > 0.0F) {
                joints.insert(joint);
            }
        }
        piece.triangles = submesh.indices.size() / 3;
        piece.bones = std::max<std::size_t>(joints.size(), 1);
    }
    std::erase_if(pieces, [](const Piece& piece) { return piece.vertices.empty(); });
    return pieces;
}

/// Exporters give still bones keys too.
bool leavesRest(const AnimationData& clip, const TrackData& track, const Transform& rest) {
    return std::ranges::any_of(std::array{0.0F, 0.19F, 0.43F, 0.71F, 1.0F}, [&](float share) {
        return !toMatrix(evaluate(clip, track, rest, share * clip.duration)).isApprox(toMatrix(rest), 1e-4F);
    });
}

/// A skin's joints, or a bone that moves, go with all that hangs from them. Whatever stays still goes together.
std::map<std::uint32_t, Pieces> groupByBones(const ModelData& data, std::vector<Piece>& pieces) {
    const auto still = static_cast<std::uint32_t>(data.bones.size());
    DisjointSets sets{data.bones.size() + 1};
    std::vector<bool> moves(data.bones.size());
    for (const SkinData& skin : data.skins) {
        for (const JointData& joint : skin.joints) {
            moves[joint.bone] = true;
            sets.join(joint.bone, skin.joints.front().bone);
        }
    }
    for (const AnimationData& clip : data.animations) {
        for (const TrackData& track : clip.tracks) {
            moves[track.bone] = moves[track.bone] || leavesRest(clip, track, data.bones[track.bone].rest);
        }
    }
    for (const std::uint32_t bone : parentsFirst(data.bones)) {
        if (const std::int32_t parent = data.bones[bone].parent; parent >= 0 && moves[parent]) {
            moves[bone] = true;
            sets.join(bone, parent);
        } else if (!moves[bone]) {
            sets.join(bone, still);
        }
    }
    std::map<std::uint32_t, Pieces> groups;
    for (Piece& piece : pieces) {
        const MeshData& mesh = data.meshes[piece.place.mesh];
        const bool isSkinned = mesh.skin >= 0 && !data.skins[mesh.skin].joints.empty();
        const std::uint32_t rigid = mesh.bone < 0 ? still : mesh.bone;
        groups[sets.find(isSkinned ? data.skins[mesh.skin].joints.front().bone : rigid)].push_back(&piece);
    }
    return groups;
}

std::size_t sumOver(std::span<Piece* const> pieces, std::size_t Piece::*amount) {
    std::size_t sum = 0;
    std::ranges::for_each(pieces, [&](const Piece* piece) { sum += piece->*amount; });
    return sum;
}

/// Sorts the pieces by their reach, and says how many it takes to have half of their bones and more triangles than a
/// trinket has.
std::size_t sortAround(const Vector3& centre, std::span<Piece*> pieces) {
    for (Piece* piece : pieces) {
        const float reach =
            (piece->bounds.min - centre).cwiseAbs().cwiseMax((piece->bounds.max - centre).cwiseAbs()).norm();
        piece->reach = reach < 1e30F ? reach : 1e30F;
    }
    std::ranges::stable_sort(pieces, {}, &Piece::reach);
    const std::size_t allBones = sumOver(pieces, &Piece::bones);
    const std::size_t leastTriangles = std::min<std::size_t>(256, sumOver(pieces, &Piece::triangles) / 2);
    std::size_t count = 0;
    for (std::size_t bones = 0, triangles = 0; 2 * bones < allBones || triangles < leastTriangles; ++count) {
        bones += pieces[count]->bones;
        triangles += pieces[count]->triangles;
    }
    return count;
}

/// Puts first the pieces that lie closest together, and says how many come before one that is huge or far from them.
std::size_t sortOutStrayPieces(std::span<Piece*> pieces) {
    constexpr std::size_t mostTries = 32;
    constexpr float gapRatio = 3.0F;
    std::vector<Vector3> centres;
    for (std::size_t index = 0; index < pieces.size(); index += 1 + pieces.size() / mostTries) {
        centres.emplace_back(pieces[index]->bounds.center());
    }
    std::vector<float> radii;
    for (const Vector3& centre : centres) {
        const std::size_t count = sortAround(centre, pieces);
        radii.push_back(pieces[count - 1]->reach);
    }
    std::size_t kept = sortAround(centres[std::ranges::min_element(radii) - radii.begin()], pieces);
    while (kept < pieces.size() &&
           (pieces[kept - 1]->reach == 0.0F || pieces[kept]->reach <= gapRatio * pieces[kept - 1]->reach)) {
        ++kept;
    }
    return kept;
}

float medianSizeOf(const std::vector<Pieces>& groups) {
    std::vector<float> sizes;
    for (const Pieces& group : groups) {
        Bounds box;
        std::ranges::for_each(group, [&](const Piece* piece) { box.merge(piece->bounds); });
        sizes.push_back(std::clamp((box.max - box.min).maxCoeff(), 1e-30F, 1e30F));
    }
    std::ranges::sort(sizes);
    return sizes[(sizes.size() - 1) / 2];
}

/// Joins groups that meet in two places or more, since a crack could open between those.
std::vector<Pieces> joinAtSeams(std::vector<Pieces> groups) {
    if (groups.size() < 2) {
        return groups;
    }
    const double cellsPerUnit = 16384.0 / medianSizeOf(groups);
    DisjointSets sets{groups.size()};
    std::unordered_map<std::uint64_t, std::uint32_t> lastInCell;
    std::set<std::pair<std::uint32_t, std::uint32_t>> touching;
    for (std::uint32_t group = 0; group < groups.size(); ++group) {
        for (const Piece* piece : groups[group]) {
            for (const Vector3& place : piece->vertices) {
                std::uint64_t hash = 0;
                for (const double coordinate : place) {
                    hash = withCell(hash, std::clamp(cellsPerUnit * coordinate, -1e18, 1e18));
                }
                const std::uint32_t other = std::exchange(lastInCell.try_emplace(hash, group).first->second, group);
                if (other != group && !touching.emplace(other, group).second) {
                    sets.join(group, other);
                }
            }
        }
    }
    std::vector<Pieces> joined(groups.size());
    for (std::uint32_t group = 0; group < groups.size(); ++group) {
        std::ranges::copy(groups[group], std::back_inserter(joined[sets.find(group)]));
    }
    std::erase(joined, Pieces{});
    return joined;
}

} // namespace

std::vector<std::vector<SubmeshPlace>> findFigures(const ModelData& data) {
    std::vector<SubmeshPlace> places;
    for (std::uint32_t mesh = 0; mesh < data.meshes.size(); ++mesh) {
        for (std::uint32_t submesh = 0; submesh < data.meshes[mesh].submeshes.size(); ++submesh) {
            places.push_back({mesh, submesh});
        }
    }
    const std::vector<Vector3> rest = placesIn(data, places, restTrialPose(data));
    std::vector<Piece> pieces = piecesOf(data, places, rest);
    std::vector<Pieces> groups;
    for (auto& [root, group] : groupByBones(data, pieces)) {
        for (std::span<Piece*> left = group; !left.empty(); left = left.subspan(groups.back().size())) {
            const std::span<Piece*> close = left.first(sortOutStrayPieces(left));
            groups.emplace_back(close.begin(), close.end());
        }
    }
    groups = joinAtSeams(std::move(groups));
    // Each figure costs a pass over the clips and its textures, so in a file of very many the least ones go together.
    constexpr std::size_t mostFigures = 64;
    std::ranges::stable_sort(groups, std::greater{}, [](const Pieces& own) { return sumOver(own, &Piece::triangles); });
    std::vector<std::vector<SubmeshPlace>> figures(std::min(groups.size(), mostFigures));
    for (std::size_t group = 0; group < groups.size(); ++group) {
        std::ranges::transform(groups[group], std::back_inserter(figures[std::min(group, mostFigures - 1)]),
                               &Piece::place);
    }
    std::ranges::for_each(figures, std::ranges::sort);
    return figures;
}

} // namespace sinew::detail
