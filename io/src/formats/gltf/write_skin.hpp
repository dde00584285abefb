#pragma once

#include "formats/gltf/write.hpp"

namespace sinew::io::gltf::writer {

/// One glTF skin. A node may be only one of its joints, so a bone with a second inverse bind gets a stand-in child.
class SkinWriter {
public:
    SkinWriter(Document& document, const SkinData& skin) : document_(document), skin_(skin) {
        for (const JointData& joint : skin.joints) {
            slots_.push_back(slotFor(static_cast<std::int32_t>(joint.bone), joint.inverseBind));
        }
    }

    [[nodiscard]] std::uint32_t slotOf(std::uint32_t joint) const { return slots_[joint]; }

    /// Bone -1 is model space.
    std::uint32_t slotFor(std::int32_t bone, const Matrix3x4& inverseBind) {
        std::vector<std::uint32_t>& known = slotsByBone_[bone];
        for (const std::uint32_t slot : known) {
            if (inverseBinds_[slot] == inverseBind) {
                return slot;
            }
        }
        if (nodes_.size() > UINT16_MAX) {
            fail(ErrorCode::Unsupported, "{}: skin \"{}\" has more than glTF's 65,536 joints", document_.context.name(),
                 skin_.name);
        }
        if (bone < 0) {
            nodes_.push_back(document_.modelNode());
        } else {
            nodes_.push_back(known.empty() ? bone : document_.addNodeOn(bone, JsonValue{}));
        }
        inverseBinds_.push_back(inverseBind);
        return known.emplace_back(static_cast<std::uint32_t>(nodes_.size() - 1));
    }

    void write() {
        std::vector<float> columns;
        for (const Matrix3x4& matrix : inverseBinds_) {
            for (int column = 0; column < 4; ++column) {
                columns.insert(columns.end(),
                               {matrix(0, column), matrix(1, column), matrix(2, column), column == 3 ? 1.0F : 0.0F});
            }
        }
        JsonValue skin = document_.describe(skin_, "skin");
        skin["joints"] = JsonValue::array(nodes_);
        skin["inverseBindMatrices"] = document_.addFloats(columns, 16, Use::Other);
        document_.add("skins", std::move(skin));
    }

    std::size_t index = 0; ///< Among the skins that are written.

private:
    Document& document_;
    const SkinData& skin_;
    std::vector<std::uint32_t> slots_;
    std::map<std::int32_t, std::vector<std::uint32_t>> slotsByBone_;
    std::vector<std::size_t> nodes_;
    std::vector<Matrix3x4> inverseBinds_;
};

} // namespace sinew::io::gltf::writer
