#include "formats/scene/labels.hpp"

#include "support/text.hpp"

#include <core/base/fingerprint.hpp>
#include <sinew/core/core_assembly.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

namespace sinew::io::scene_xml {
namespace {

using detail::Fingerprint;

/// By how much an edit may change a mesh's size.
constexpr float sizeRatio = 1.25F;

Fingerprint& addPoint(Fingerprint& print, const Vector3& point) {
    for (const float number : point) {
        print.add(std::bit_cast<std::uint32_t>(number + 0.0F)); // -0 becomes 0
    }
    return print;
}

/// For each bone, of the names and rest transforms from its root down to it.
std::vector<Fingerprint> placesOf(const std::vector<BoneData>& bones) {
    std::vector<Fingerprint> places(bones.size());
    for (const std::uint32_t index : parentsFirst(bones)) {
        const BoneData& bone = bones[index];
        Fingerprint place = bone.parent < 0 ? Fingerprint{} : places[bone.parent];
        addPoint(addPoint(place.add(bone.name), bone.rest.translation), bone.rest.scale);
        // Rounded, because the last bits of a normalised rotation depend on the processor.
        for (const float number : bone.rest.rotation.coeffs()) {
            place.add(static_cast<std::uint64_t>(std::lround(64.0F * number)));
        }
        places[index] = place;
    }
    return places;
}

std::string_view materialNameOf(const ModelData& model, std::int32_t thread) {
    auto index = static_cast<std::size_t>(thread);
    if (!model.materialSets.empty()) {
        const std::vector<std::int32_t>& set = model.materialSets[0].materials;
        index = static_cast<std::size_t>(index < set.size() ? set[index] : -1);
    }
    return index < model.materials.size() ? model.materials[index].name : std::string_view{};
}

void measureMesh(const ModelData& model, const MeshData& mesh, Fingerprint place, Label& label) {
    // A sum over the corners, since exporters and the baker reorder and split vertices.
    std::uint64_t sum = 0;
    std::size_t corners = 0;
    Vector3 low = Vector3::Constant(INFINITY);
    Vector3 high = -low;
    for (const SubmeshData& submesh : mesh.submeshes) {
        const Fingerprint material = Fingerprint{}.add(materialNameOf(model, submesh.materialThread));
        for (const std::uint32_t vertex : submesh.indices) {
            Fingerprint corner = material;
            const std::uint64_t value = addPoint(corner, submesh.positions[vertex]).value();
            sum += value ^ (value >> 32U);
            low = low.cwiseMin(submesh.positions[vertex]);
            high = high.cwiseMax(submesh.positions[vertex]);
        }
        corners += submesh.indices.size();
    }
    label.shape = place.add(sum).text();
    label.triangles = corners / 3;
    label.size = corners > 0 ? (high - low).stableNorm() : 0.0F;
}

} // namespace

Labels::Labels(const AssetData& asset, ItemKind kind)
    : kind_(kind), unmeasured_(kind != ItemKind::Part ? asset.model.get() : nullptr) {
    const CoreModel& model = *asset.model;
    for (std::size_t index = 0; kind == ItemKind::Mesh && index < model.meshCount(); ++index) {
        add(model.mesh(static_cast<MeshId>(index)).name());
    }
    for (std::size_t index = 0; kind == ItemKind::Bone && index < model.skeleton().boneCount(); ++index) {
        add(model.skeleton().name(static_cast<BoneId>(index)));
    }
    if (kind == ItemKind::Part && asset.assembly != nullptr) {
        for (const PartData& part : asset.assembly->parts) {
            add(part.name);
        }
    }
}

Labels::Labels(const ModelData& library) {
    for (const MeshData& mesh : library.meshes) {
        add(mesh.name);
    }
    measure(library);
}

void Labels::add(std::string_view name) {
    Items& sameNamed = byName_[std::string{name}];
    labels_.push_back({.name = std::string{name}, .rank = sameNamed.size()});
    sameNamed.push_back(static_cast<std::uint32_t>(labels_.size() - 1));
}

void Labels::measureOnce() {
    if (const CoreModel* model = std::exchange(unmeasured_, nullptr)) {
        measure(orFail(model->tryToData()));
    }
}

void Labels::measure(const ModelData& model) {
    const std::vector<Fingerprint> places = placesOf(model.bones);
    for (std::uint32_t item = 0; item < labels_.size(); ++item) {
        Label& label = labels_[item];
        if (kind_ == ItemKind::Bone) {
            label.shape = places[item].text();
        } else {
            const MeshData& mesh = model.meshes[item];
            measureMesh(model, mesh, mesh.bone < 0 ? Fingerprint{} : places[mesh.bone], label);
            bySize_[{label.name, *label.triangles}].emplace(*label.size, item);
        }
        byShape_[{label.name, label.shape}].push_back(item);
    }
}

Labels::Items Labels::meshesLike(const Label& label) const {
    Items found;
    const auto sizes = label.triangles ? bySize_.find({label.name, *label.triangles}) : bySize_.end();
    if (sizes != bySize_.end()) {
        const float most = label.size.value_or(INFINITY) * sizeRatio;
        for (auto mesh = sizes->second.lower_bound(label.size.value_or(0.0F) / sizeRatio);
             mesh != sizes->second.end() && mesh->first <= most && found.size() < 2; ++mesh) {
            found.push_back(mesh->second);
        }
    }
    return found;
}

Label Labels::of(std::uint32_t item) {
    measureOnce();
    Label label = labels_[item];
    label.sameNameCount = byName_[label.name].size();
    if (meshesLike(label).size() > 1) {
        label.triangles.reset();
        label.size.reset();
    }
    return label;
}

Result<std::uint32_t> Labels::find(const Label& saved) {
    const auto named = byName_.find(saved.name);
    if (named == byName_.end()) {
        return Error{ErrorCode::NotFound, fmt::format("none is named \"{}\" any more", excerpt(saved.name))};
    }
    const Items& sameNamed = named->second;
    if (sameNamed.size() == 1 && saved.sameNameCount == 1) {
        return sameNamed.front();
    }
    measureOnce();
    const bool rankHolds = sameNamed.size() == saved.sameNameCount && saved.rank < saved.sameNameCount;
    if (const auto same = byShape_.find({saved.name, saved.shape}); same != byShape_.end()) {
        if (rankHolds && labels_[sameNamed[saved.rank]].shape == saved.shape) {
            return sameNamed[saved.rank];
        }
        // Meshes of one shape look the same, but bones in one place may move apart.
        if (same->second.size() == 1 || kind_ == ItemKind::Mesh) {
            return same->second.front();
        }
    } else if (kind_ == ItemKind::Mesh && (saved.triangles || !saved.shape.empty())) {
        if (const Items alike = meshesLike(saved); alike.size() == 1) {
            return alike.front();
        }
        return Error{ErrorCode::NotFound,
                     fmt::format("it was one of {} named \"{}\", and its shape{} tells none of the {} that are now; "
                                 "give each mesh a name of its own",
                                 saved.sameNameCount, excerpt(saved.name),
                                 saved.triangles ? fmt::format(", of {} triangles,", *saved.triangles) : "",
                                 sameNamed.size())};
    } else if (rankHolds) {
        return sameNamed[saved.rank];
    }
    return Error{ErrorCode::NotFound,
                 fmt::format("{} were named \"{}\" and now {} are, so it cannot be told which is meant",
                             saved.sameNameCount, excerpt(saved.name), sameNamed.size())};
}

} // namespace sinew::io::scene_xml
