#include "support/io/cal3d_files.hpp"

#include "support/results.hpp"

#include <sstream>

namespace sinew::test {
namespace {

constexpr float half = 0.70710678F;

void appendMorph(Bytes& file, Morphs morphs) {
    file.text("smile.Clamped", morphs == Morphs::Absolute);
    if (morphs == Morphs::Absolute) {
        file.ints({1}).floats({1, 0, 2, 0, 1, 0, 1, 0.25F}).ints({4});
    } else if (morphs == Morphs::TerminatedOffsets) {
        file.ints({1}).floats({0, 0, 2, 0, 1, -1, 0, 1}).ints({5});
    } else {
        file.ints({1, 1}).floats({0, 0, 2, 0, 1, -1, 0, 0});
    }
}

class Dump {
public:
    template <typename... Values>
    void line(const char* label, const Values&... values) {
        text_ << label;
        (put(values), ...);
        text_ << '\n';
    }

    [[nodiscard]] std::string str() const { return text_.str(); }

private:
    void put(float value) { text_ << ' ' << std::round(value * 1e5) / 1e5 + 0.0; }
    void put(const std::string& value) { text_ << " '" << value << "'"; }
    void put(const Quaternion& value) { put(value.coeffs()); }
    void put(const Influence& value) { line("", value.joint, value.weight); }
    void put(const Collapse& value) { line("", value.target, value.triangles); }
    void put(const SpringData& value) { line("", value.first, value.second, value.coefficient, value.restLength); }
    void put(const MorphTargetData& value) { line("", value.morph, value.vertices, value.positions, value.normals); }
    void put(const BoneData& value) { line("", value.name, value.parent, value.rest.translation, value.rest.rotation); }
    void put(const JointData& value) { line("", value.bone, value.inverseBind); }
    void put(const TrackData& value) { line("", value.bone, value.translation, value.rotation); }
    void put(const MorphTrackData& value) { line("", value.morph, value.weight); }
    void put(const MapData& value) { line("", value.name, value.binding.image); }

    template <typename T>
    void put(const T& value) {
        if constexpr (std::is_integral_v<T>) {
            text_ << ' ' << value;
        } else if constexpr (requires { value.times; }) {
            line("", value.times, value.values);
        } else if constexpr (requires { value.rows(); }) {
            put(std::span{value.data(), T::SizeAtCompileTime});
        } else {
            for (const auto& item : value) {
                put(item);
            }
            text_ << ';';
        }
    }

    std::ostringstream text_;
};

} // namespace

Bytes& Bytes::raw(std::uint64_t value, int size) {
    for (int index = 0; index < size; ++index) {
        data_ += static_cast<char>(value >> (8 * index));
    }
    return *this;
}

Bytes& Bytes::ints(std::initializer_list<int> values) {
    for (const int value : values) {
        raw(static_cast<std::uint32_t>(value), 4);
    }
    return *this;
}

Bytes& Bytes::floats(std::initializer_list<float> values) {
    for (const float value : values) {
        raw(std::bit_cast<std::uint32_t>(value), 4);
    }
    return *this;
}

Bytes& Bytes::text(std::string_view value, bool finalNul) {
    ints({static_cast<int>(value.size()) + (finalNul ? 1 : 0)});
    data_ += value;
    return raw(0, finalNul ? 1 : 0);
}

std::string skeletonFile(int version, bool lights) {
    Bytes file{"CSF", version};
    const auto lightColor = [&](bool withType) {
        if (lights) {
            file.raw(1, withType ? 4 : 0).floats({0.5F, 0.5F, 0.5F});
        }
    };
    file.ints({2});
    lightColor(false);
    file.text("root").floats({1, 2, 3, 0, 0, half, half}).floats({2, -1, -3, 0, 0, -half, half}).ints({-1});
    lightColor(true);
    file.ints({1, 1});
    file.text("tip", false).floats({4, 0, 0, 0, 0, 0, 1.01F}).floats({-2, -1, -3, 0, 0, -half, half}).ints({0});
    lightColor(true);
    return file.ints({0}).str();
}

std::string meshFile(const MeshShape& shape) {
    Bytes file{"CMF", shape.version};
    file.ints({1, 3, 4, 2, shape.lodSteps, 1, 1}).raw(1, shape.morphs == Morphs::None ? 0 : 4);
    for (int vertex = 0; vertex < 4; ++vertex) {
        const auto x = static_cast<float>(vertex & 1);
        file.floats({x * shape.size, vertex >= 2 ? shape.size : 0, 0, 0, 0, 1});
        if (shape.morphs == Morphs::Absolute) {
            file.floats({0, 0, 0});
        }
        file.ints({vertex == 3 ? shape.collapseTarget : -1, vertex == 3 ? 1 : 0}).floats({x, 0.25F});
        if (vertex == 0) {
            file.ints({2, 1}).floats({0.75F}).ints({0}).floats({shape.weight});
        } else {
            file.ints({1, 1}).floats({1});
        }
        file.floats({x});
    }
    file.ints({0, 1}).floats({1000, 1});
    if (shape.morphs != Morphs::None) {
        appendMorph(file, shape.morphs);
    }
    return (shape.clockwise ? file.ints({0, 2, 1, 2, 3, 1}) : file.ints({0, 1, 2, 2, 1, 3})).str();
}

std::string animationFile(int version) {
    Bytes file{"CAF", version};
    file.raw(0, version == 919 || version >= 1300 ? 4 : 0).floats({2}).ints({1}).raw(0, version >= 1200 ? 4 : 0);
    return file.ints({1, 2}).floats({0, 5, 6, 7, 0, 0, 0, 1}).floats({2, 1e10F, 1e10F, 1e10F, half, 0, 0, half}).str();
}

std::string materialFile(int version, std::string_view map) {
    Bytes file{"CRF", version};
    file.raw(0xFF000033, 4).raw(0x0000FF66, 4).raw(0x00FF0000, 4).floats({8}).ints({1}).text(map);
    const bool typed = (version >= 911 && version <= 919) || version >= 1300;
    return (typed ? file.text("Diffuse Color") : file).str();
}

std::string morphAnimationFile(int version, bool byIndex) {
    Bytes file{"CPF", version};
    file.floats({1}).ints({1});
    return (byIndex ? file.ints({0, 2, 0, 1, 0}) : file.text("smile.Clamped").ints({2})).floats({0, 0, 1, 1.5F}).str();
}

const std::string skeletonXml = R"(<HEADER MAGIC="XSF" VERSION="910"/>
<SKELETON NUMBONES="2">
<BONE ID="0" NAME="root" NUMCHILDS="1">
<TRANSLATION>1 2 3</TRANSLATION><ROTATION>0 0 0.70710678 0.70710678</ROTATION>
<LOCALTRANSLATION>2 -1 -3</LOCALTRANSLATION><LOCALROTATION>0 0 -0.70710678 0.70710678</LOCALROTATION>
<PARENTID>-1</PARENTID><CHILDID>1</CHILDID></BONE>
<BONE ID="1" NAME="tip" NUMCHILD="0">
<TRANSLATION>4 0 0</TRANSLATION><ROTATION>0 0 0 1.01</ROTATION>
<LOCALTRANSLATION>-2 -1 -3</LOCALTRANSLATION><LOCALROTATION>0 0 -0.70710678 0.70710678</LOCALROTATION>
<PARENTID>0</PARENTID></BONE>
</SKELETON>)";

const std::string meshXml = R"(<MESH VERSION="919" NUMSUBMESH="1">
<SUBMESH MATERIAL="3" NUMVERTICES="4" NUMFACES="2" NUMLODSTEPS="1" NUMSPRINGS="1" NUMTEXCOORDS="1">
<VERTEX ID="0"><POS>0 0 0</POS><NORM>0 0 1</NORM><COLOR>0 0 0</COLOR><TEXCOORD>0 0.25</TEXCOORD>
<INFLUENCE ID="1">0.75</INFLUENCE><INFLUENCE ID="0">0.25</INFLUENCE><PHYSIQUE>0</PHYSIQUE></VERTEX>
<VERTEX ID="1"><POS>1 0 0</POS><NORM>0 0 1</NORM><TEXCOORD>1 0.25</TEXCOORD>
<INFLUENCE ID="1">1</INFLUENCE><PHYSIQUE>1</PHYSIQUE></VERTEX>
<VERTEX ID="2"><POS>0 1 0</POS><NORM>0 0 1</NORM><TEXCOORD>0 0.25</TEXCOORD>
<INFLUENCE ID="1">1</INFLUENCE><PHYSIQUE>0</PHYSIQUE></VERTEX>
<VERTEX ID="3"><POS>1 1 0</POS><NORM>0 0 1</NORM><COLLAPSEID>2</COLLAPSEID><COLLAPSECOUNT>1</COLLAPSECOUNT>
<TEXCOORD>1 0.25</TEXCOORD><INFLUENCE ID="1">1</INFLUENCE><PHYSIQUE>1</PHYSIQUE></VERTEX>
<SPRING VERTEXID="0 1" COEF="1000" LENGTH="1"/>
<MORPH NAME="smile.Clamped">
<BLENDVERTEX VERTEXID="1"><POSITION>1 0 2</POSITION><NORMAL>0 1 0</NORMAL><TEXCOORD>1 0.25</TEXCOORD></BLENDVERTEX>
</MORPH>
<FACE VERTEXID="0 1 2"/><FACE VERTEXID="2 1 3"/>
</SUBMESH></MESH>)";

const std::string animationXml = R"(<?xml version="1.0"?>
<ANIMATION MAGIC="XAF" VERSION="1000" DURATION="2" NUMTRACKS="1">
<TRACK BONEID="1" NUMKEYFRAMES="2">
<KEYFRAME TIME="0"><TRANSLATION>5 6 7</TRANSLATION><ROTATION>0 0 0 1</ROTATION></KEYFRAME>
<KEYFRAME TIME="2"><ROTATION>0.70710678 0 0 0.70710678</ROTATION></KEYFRAME>
</TRACK></ANIMATION>)";

const std::string materialXml = R"(<MATERIAL NUMMAPS="1">
<AMBIENT>51.9 0 0 255</AMBIENT><DIFFUSE>102.00000304 255 0 0</DIFFUSE><SPECULAR>0 0 255 0</SPECULAR>
<SHININESS>8</SHININESS><MAP>skin.png</MAP></MATERIAL>)";

const std::string morphAnimationXml = R"(<ANIMATION DURATION="1">
<TRACK MORPHNAME="smile.Clamped">
<KEYFRAME TIME="0"><WEIGHT>0</WEIGHT></KEYFRAME><KEYFRAME TIME="1"><WEIGHT>1.5</WEIGHT></KEYFRAME>
</TRACK></ANIMATION>)";

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    EXPECT_THAT(text, ::testing::HasSubstr(std::string{from}));
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

std::string dump(const ModelData& model) {
    Dump out;
    out.line("bones", model.bones);
    for (const SkinData& skin : model.skins) {
        out.line("skin", skin.joints);
    }
    for (const MorphData& morph : model.morphs) {
        out.line("morph", morph.name);
    }
    for (const MeshData& mesh : model.meshes) {
        for (const SubmeshData& part : mesh.submeshes) {
            out.line("vertices", part.positions, part.normals, part.colors, part.uvSets, part.clothWeights);
            out.line("links", part.materialThread, part.indices, part.influenceStarts, part.influences);
            out.line("extras", part.springs, part.collapses, part.morphTargets);
        }
    }
    for (const AnimationData& clip : model.animations) {
        out.line("clip", clip.duration, clip.tracks, clip.morphTracks);
    }
    for (const MaterialData& material : model.materials) {
        const Surface& surface = material.surface;
        out.line("material", surface.ambient, surface.diffuse, surface.specular, surface.shininess, material.maps);
    }
    return out.str();
}

::testing::AssertionResult near(const Vector3& actual, const Vector3& expected, float tolerance) {
    if (((actual - expected).array().abs() <= tolerance).all()) {
        return ::testing::AssertionSuccess();
    }
    return ::testing::AssertionFailure() << "got " << actual.x() << ' ' << actual.y() << ' ' << actual.z();
}

Result<ModelData> LoadTest::tryLoad(std::initializer_list<std::string> parts) {
    std::vector<std::filesystem::path> paths;
    for (const std::string& part : parts) {
        const std::string name = "part" + std::to_string(paths.size());
        files.add(name, part);
        paths.emplace_back(name);
    }
    warnings.clear();
    return loadModelData(paths, options);
}

ModelData LoadTest::load(std::initializer_list<std::string> parts) {
    return must(tryLoad(parts));
}

ModelData LoadTest::loadPath(const std::filesystem::path& path) {
    warnings.clear();
    return must(loadModelData(path, options));
}

} // namespace sinew::test
