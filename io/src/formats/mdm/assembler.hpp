#pragma once

#include "formats/mdm/library.hpp"
#include "formats/mdm/links.hpp"
#include "formats/mdm/read.hpp"

namespace sinew::io::mdm {

/// What the readers of the three kinds of model share.
class Assembler {
public:
    Assembler(AssemblyData& data, Keep keep, LoadContext& context)
        : data_(data), keep_(keep), context_(context), library_(data.model, context) {}

    [[nodiscard]] ModelData& model() const { return data_.model; }
    [[nodiscard]] LoadContext& context() const { return context_; }

    /// Gives its index.
    std::int32_t addBone(const File& file, BoneData bone);

    struct Level {
        Link link;
        std::size_t mesh = 0;
    };
    /// Adds a node's levels of detail as meshes, and gives those that are kept. `part` has its bone and sockets, and
    /// says whether it is fitted. Tweened meshes do not follow the bone, which must then be a root.
    std::vector<Level> addPart(const Levels& levels, const Chunk& node, PartData part, bool held = true);

    /// A light or a dummy, placed in the bone's space, or with -1 in the model's.
    void attach(const Chunk& chunk, std::int32_t bone, const Matrix3x4& local);

    /// Where a chunk's children hang: a light or a dummy is no bone, so it passes them on to the bone above it.
    struct Anchor {
        std::int32_t bone = -1;
        Matrix3x4 offset = Matrix3x4::Identity();
    };
    /// Attaches all the file's lights and dummies below their parents. `bones` has each chunk's bone, or -1.
    std::vector<Anchor> attachAll(const File& file, const Links& links, std::span<const std::int32_t> bones);

    /// Splits a matrix of the chunk, and warns once if that loses shear.
    Transform split(const Matrix3x4& matrix, const File& file, const Chunk& chunk);
    /// The chunk's frames, each under `base`.
    TrackData makeTrack(std::int32_t bone, const Matrix3x4& base, const File& file, const Chunk& chunk);
    AnimationData& addClip(const File& file);

private:
    AssemblyData& data_;
    Keep keep_;
    LoadContext& context_;
    Library library_;
    const Chunk* lastSheared_ = nullptr;
};

void readSimple(const Levels& levels, Assembler& assembler);
/// The first clip is also the model.
void readTweens(std::span<const Levels> clips, Assembler& assembler);
void readJoints(std::span<const Levels> collections, std::span<const Levels> animations, const MdmOptions& options,
                Assembler& assembler);

} // namespace sinew::io::mdm
