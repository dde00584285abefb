#pragma once

#include "formats/cal3d/parts.hpp"

#include <map>

// From what the files hold to ModelData, with the repairs that real files need.
namespace sinew::io::cal3d {

/// Gives each morph name one index for the whole model.
class MorphTable {
public:
    explicit MorphTable(std::vector<MorphData>& morphs) : morphs_(morphs) {}

    /// `repeat` tells apart the morphs that share a name within one submesh.
    std::uint32_t add(const std::string& name, std::size_t repeat = 0);
    [[nodiscard]] std::vector<std::uint32_t> find(const std::string& name) const;

private:
    std::vector<MorphData>& morphs_;
    std::map<std::string, std::vector<std::uint32_t>> byName_;
};

MeshData convertMesh(MeshPart part, const std::string& file, const Cal3dOptions& options, MorphTable& morphs,
                     LoadContext& context);

/// Makes a whole mesh the target of `morph` in `mesh`.
void addBlendMesh(MeshData& mesh, MeshPart part, const std::string& file, std::uint32_t morph, LoadContext& context);

/// The model has its bones by now.
AnimationData convertAnimation(AnimationPart part, const std::string& file, const ModelData& model,
                               LoadContext& context);

void warnIfForAnotherSkeleton(const AnimationData& clip, const ModelData& model, LoadContext& context);

/// The model has its meshes by now. If it has none, each track gets a morph without targets.
AnimationData convertMorphAnimation(MorphAnimationPart part, const std::string& file, const ModelData& model,
                                    MorphTable& morphs, LoadContext& context);

/// Works out what each map is for, and looks for its image.
void bindMaps(MaterialData& material, const SourceFile& file, std::vector<ImageData>& images, LoadContext& context);

} // namespace sinew::io::cal3d
