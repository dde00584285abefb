#include "peers/sinew_skinning.hpp"

#include "peers/or_throw.hpp"

#include <sinew/core/bake.hpp>
#include <sinew/instance/model.hpp>

#include <cstring>
#include <random>

namespace sinew::bench {
namespace {

constexpr float morphWeight = 0.25F;

/// A vertex of the model at rest.
struct Place {
    SubmeshData* submesh;
    std::uint32_t vertex;
    Vector3 position;
    float meshScale; ///< From the mesh's units to the model's.
};

std::vector<Place> placesOf(ModelData& data, const Character& character) {
    Model model{character.core};
    model.pose();
    std::vector<Place> places;
    for (const MeshPart& part : model.physique().parts()) {
        SubmeshData& submesh = data.meshes[toIndex(part.mesh)].submeshes[part.submeshIndex];
        for (std::uint32_t vertex = 0; vertex < submesh.positions.size(); ++vertex) {
            const Matrix3x4& bone =
                model.skeleton().palette()[character.rig.vertices[places.size()].influences[0].slot];
            places.push_back({&submesh, vertex, transformPoint(bone, submesh.positions[vertex]), bone.col(0).norm()});
        }
    }
    return places;
}

/// As on a face, the morphs overlap: each moves the tenth of the vertices that lie nearest to a point of the top
/// quarter.
std::shared_ptr<const CoreModel> bakeWithMorphs(const Character& character, const Skinning& skinning) {
    ModelData data = *character.meshes;
    std::vector<Place> places = placesOf(data, character);
    const int up = data.up == UpAxis::Z ? 2 : 1;
    std::ranges::stable_sort(places, std::greater{}, [up](const Place& place) { return place.position[up]; });
    std::mt19937 random{1};
    for (std::size_t count = 0; count < skinning.morphs; ++count) {
        const auto morph = static_cast<std::uint32_t>(data.morphs.size());
        data.morphs.push_back({"generated " + std::to_string(count), morphWeight});
        const Vector3 centre = places[random() % (places.size() / 4)].position;
        std::vector<Place> moved = places;
        const auto end = moved.begin() + std::ssize(moved) / 10;
        std::ranges::nth_element(moved, end, {},
                                 [&](const Place& place) { return (place.position - centre).squaredNorm(); });
        moved.erase(end, moved.end());
        std::ranges::sort(moved, {}, &Place::vertex);
        const Vector3 tilt = 0.1F * Vector3::Unit(morph % 3);
        for (const Place& place : moved) {
            const Vector3 offset = 0.1F * character.rig.height / place.meshScale * tilt;
            if (skinning.morphedBefore) {
                place.submesh->positions[place.vertex] += morphWeight * offset;
                place.submesh->normals[place.vertex] += morphWeight * tilt;
                continue;
            }
            std::vector<MorphTargetData>& targets = place.submesh->morphTargets;
            if (targets.empty() || targets.back().morph != morph) {
                targets.push_back({morph});
            }
            targets.back().vertices.push_back(place.vertex);
            targets.back().positions.push_back(offset);
            targets.back().normals.push_back(tilt);
        }
    }
    return orThrow(bake(data));
}

class SinewSkinner final : public Runner {
public:
    SinewSkinner(const Character& character, const Skinning& skinning)
        : physique_(skinning.morphs > 0      ? bakeWithMorphs(character, skinning)
                    : skinning.form.tangents ? character.withTangents
                                             : character.core),
          bits_(skinning.form.directionBits) {
        for (const Affine& rows : skinning.paletteOf(character.rig)) {
            std::memcpy(palette_.emplace_back().data(), rows.data(), sizeof rows);
        }
        deformation_ = {.palette = palette_, .stretched = skinning.nonUniformScale};

        const VertexForm& form = skinning.form;
        const std::size_t count = physique_.vertexCount();
        bytes_.resize((form.separate ? 2 : 1) * count * form.stride);
        const auto streamAt = [&](bool wanted, std::size_t offset) {
            return wanted ? VertexStream{&bytes_[offset], form.stride, count} : VertexStream{};
        };
        const std::size_t normalBytes = bits_ == 10 ? 4 : bits_ == 16 ? 8 : sizeof(Float3);
        targets_ = {.positions = streamAt(true, 0),
                    .normals = streamAt(form.normals, form.separate ? count * form.stride : sizeof(Float3)),
                    .tangents = streamAt(form.tangents, sizeof(Float3) + normalBytes),
                    .unitNormals = skinning.unitNormals,
                    .directionFormat = bits_ == 10   ? DirectionFormat::Snorm10
                                       : bits_ == 16 ? DirectionFormat::Snorm16
                                                     : DirectionFormat::Float};
    }

    void run(std::size_t steps) override {
        for (std::size_t step = 0; step < steps; ++step) {
            physique_.skin(deformation_, targets_).value();
        }
    }

    [[nodiscard]] Output output(std::size_t /*member*/) const override {
        Output output{.vertices = std::vector<Vertex>(physique_.vertexCount())};
        for (std::size_t vertex = 0; vertex < output.vertices.size(); ++vertex) {
            std::memcpy(&output.vertices[vertex].position, elementOf(targets_.positions, vertex), sizeof(Float3));
            if (targets_.normals.data != nullptr) {
                const Float4 normal = directionAt(elementOf(targets_.normals, vertex), 3);
                output.vertices[vertex].normal = {normal[0], normal[1], normal[2]};
            }
            if (targets_.tangents.data != nullptr) {
                output.tangents.push_back(directionAt(elementOf(targets_.tangents, vertex), 4));
            }
        }
        return output.tangents.empty() ? vertexOutput(physique_, output.vertices.data()) : output;
    }

private:
    static const std::byte* elementOf(const VertexStream& stream, std::size_t vertex) {
        return static_cast<const std::byte*>(stream.data) + vertex * stream.stride;
    }

    [[nodiscard]] Float4 directionAt(const std::byte* element, std::size_t floats) const {
        Float4 direction{};
        if (bits_ == 32) {
            std::memcpy(direction.data(), element, floats * sizeof(float));
            return direction;
        }
        std::uint64_t word = 0;
        std::memcpy(&word, element, bits_ == 10 ? 4 : 8);
        for (std::size_t axis = 0; axis < 4; ++axis) {
            const std::size_t width = bits_ == 10 && axis == 3 ? 2 : bits_;
            const auto number = static_cast<std::int64_t>(word << (64 - width - axis * bits_)) >> (64 - width);
            direction[axis] = static_cast<float>(number) / static_cast<float>((1 << (width - 1)) - 1);
        }
        return direction;
    }

    Physique physique_;
    std::size_t bits_;
    OutputBuffer<Matrix3x4> palette_;
    OutputBuffer<std::byte> bytes_;
    Deformation deformation_;
    SkinTargets targets_;
};

} // namespace

Affine toAffine(const Matrix3x4& matrix) {
    Affine rows;
    for (int row = 0; row < 3; ++row) {
        std::copy_n(&matrix(row, 0), 4, rows[row].begin());
    }
    return rows;
}

Output vertexOutput(const Physique& physique, const Vertex* baked) {
    Output output{.vertices = std::vector<Vertex>(physique.vertexCount())};
    for (const MeshPart& part : physique.parts()) {
        for (std::size_t vertex = 0; vertex < part.vertexCount; ++vertex) {
            output.vertices[part.firstVertex + part.submesh->sourceVertices()[vertex]] =
                baked[part.firstVertex + vertex];
        }
    }
    return output;
}

void prepareSkinning(Character& character, const ModelData& data) {
    Rig& rig = character.rig;
    Model model{character.core};
    model.pose(std::array{Layer{AnimationId{0}, static_cast<float>(startPhase(0)) * rig.clips[0].duration}}).value();
    std::ranges::transform(model.skeleton().palette(), std::back_inserter(rig.palette), toAffine);

    ModelData meshes = data;
    meshes.animations.clear();
    meshes.images.clear();
    std::ranges::fill(meshes.materials, MaterialData{});
    character.withTangents = orThrow(bake(meshes, {.tangentUvSet = 0}));
    character.meshes = std::make_shared<const ModelData>(std::move(meshes));

    // The identity leaves the tangents as the baker made them.
    const Physique physique{character.withTangents};
    const std::vector<Matrix3x4> identities(rig.slots.size(), Matrix3x4::Identity());
    std::vector<Float4> tangents(physique.vertexCount());
    physique.skin({identities}, {.tangents = {tangents.data(), sizeof(Float4), tangents.size()}}).value();
    std::size_t firstSource = 0;
    for (const MeshPart& part : physique.parts()) {
        for (const std::uint32_t source : part.submesh->sourceVertices()) {
            const Float4& tangent = tangents[rig.tangentVertices.size()];
            rig.tangentVertices.emplace_back(rig.vertices[firstSource + source]).tangent = tangent;
        }
        firstSource += part.submesh->sourceVertexCount();
    }
}

std::unique_ptr<Runner> makeSinewSkinner(const Character& character, const Skinning& skinning) {
    return std::make_unique<SinewSkinner>(character, skinning);
}

} // namespace sinew::bench
