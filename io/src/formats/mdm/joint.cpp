#include "formats/mdm/assembler.hpp"
#include "pipeline/formats.hpp"
#include "support/text.hpp"

#include <algorithm>

// Each part number is a bone, which all the parts of that number share. Its keys are those of the animation under the
// socket that holds it. Where a swap can move that socket, the socket is a bone of its own: a mount.
namespace sinew::io::mdm {
namespace {

struct JointPart {
    const Levels* collection = nullptr;
    const Chunk* node = nullptr;
    std::int32_t bone = 0;

    [[nodiscard]] const File& file() const { return collection->finest(); }
    [[nodiscard]] std::string place() const { return file().place(*node); }
};

/// What is known of one part number.
struct Joint {
    const JointPart* fitted = nullptr;
    const JointPart* holder = nullptr; ///< The part whose socket gives it its rest transform.
    Matrix3x4 socket = Matrix3x4::Identity();
    bool needsMount = false;
    std::int32_t mount = -1;
    std::int32_t tree = 0; ///< Leads to the root of its tree, for finding cycles.
};

class JointReader {
public:
    JointReader(std::span<const Levels> collections, const MdmOptions& options, Assembler& assembler)
        : assembler_(assembler), bones_(assembler.model().bones), context_(assembler.context()) {
        for (const Levels& collection : collections) {
            addCollection(collection, options.parts);
        }
        checkAllFound(options.parts);
        for (const JointPart& part : parts_) {
            joints_[part.bone].fitted = &part;
        }
        for (const bool fitted : {true, false}) {
            for (const JointPart& part : parts_) {
                if (isFitted(part) == fitted) {
                    linkSockets(part);
                }
            }
        }
        placeBones();
        const std::vector<bool> held = findHeld();
        for (const JointPart& part : parts_) {
            assembler.addPart(
                *part.collection, *part.node,
                {.bone = static_cast<BoneId>(part.bone), .fitted = isFitted(part), .sockets = socketsOf(part)},
                held[part.bone]);
        }
    }

    /// A collection of spare parts is no model, but may still be looked at.
    void checkRoots(bool mustBeWhole) const {
        const JointPart* root = nullptr;
        for (const Joint& joint : joints_) {
            if (joint.holder != nullptr) {
                continue;
            }
            if (root == nullptr) {
                root = joint.fitted;
                continue;
            }
            const std::string cause = fmt::format("{}: is a second root beside \"{}\": no chosen part has its socket",
                                                  joint.fitted->place(), excerpt(root->node->name));
            if (mustBeWhole) {
                fail(ErrorCode::InvalidAsset, "{}; choose parts that join up (MdmOptions::parts, or --parts)", cause);
            }
            context_.warn("{}", cause);
        }
    }

    void addClip(const File& file) {
        std::map<std::int32_t, const Chunk*> tracks;
        for (const Chunk& chunk : file.chunks) {
            const std::int32_t bone = chunk.tag == Tag::Node ? boneOf(chunk.id) : -1;
            if (bone >= 0 && !tracks.insert_or_assign(bone, &chunk).second) {
                context_.warn("{}: replaces an earlier track of the same part number", file.place(chunk));
            }
        }
        if (tracks.empty()) {
            fail(ErrorCode::InvalidAsset, "{}: none of its tracks has the number of a part in {}, so it moves nothing",
                 file.name(), assembler_.model().file);
        }
        AnimationData& animation = assembler_.addClip(file);
        for (const auto& [bone, chunk] : tracks) {
            const Joint& joint = joints_[bone];
            animation.tracks.push_back(
                assembler_.makeTrack(bone, joint.mount < 0 ? joint.socket : Matrix3x4::Identity(), file, *chunk));
        }
    }

    /// For an animation without a collection.
    void addPlaceholders(const File& file) {
        for (const Chunk& chunk : file.chunks) {
            if (chunk.tag == Tag::Node) {
                addJoint(file, chunk.id, std::string{placeholderBoneName});
            }
        }
    }

private:
    [[nodiscard]] bool isFitted(const JointPart& part) const { return joints_[part.bone].fitted == &part; }

    [[nodiscard]] std::int32_t boneOf(std::uint32_t number) const {
        const auto found = byNumber_.find(number);
        return found != byNumber_.end() ? found->second : -1;
    }

    std::int32_t addJoint(const File& file, std::uint32_t number, const std::string& name) {
        const auto [entry, fresh] = byNumber_.try_emplace(number);
        if (fresh) {
            entry->second = assembler_.addBone(file, {.name = name, .source = static_cast<std::int32_t>(number)});
            joints_.push_back({.tree = entry->second});
        }
        return entry->second;
    }

    void addCollection(const Levels& collection, std::span<const std::uint32_t> chosen) {
        const File& file = collection.finest();
        for (const Chunk& chunk : file.chunks) {
            if (chunk.tag != Tag::Node) {
                // Parents here name objects of the authoring tool, not parts.
                assembler_.attach(chunk, -1, chunk.matrix);
            } else if (chosen.empty() || std::find(chosen.begin(), chosen.end(), chunk.id) != chosen.end()) {
                parts_.push_back({&collection, &chunk, addJoint(file, chunk.id, chunk.name)});
            }
        }
    }

    void checkAllFound(std::span<const std::uint32_t> chosen) const {
        for (const std::uint32_t number : chosen) {
            if (boneOf(number) < 0) {
                fail(ErrorCode::NotFound, "{}: no collection has a part with the number {}", assembler_.model().file,
                     number);
            }
        }
    }

    /// By bone: whether all the parts above it that hold one another are fitted.
    [[nodiscard]] std::vector<bool> findHeld() const {
        std::vector<bool> held(bones_.size(), true);
        for (const std::uint32_t bone : parentsFirst(bones_)) {
            if (const JointPart* holder = bone < joints_.size() ? joints_[bone].holder : nullptr) {
                held[bone] = isFitted(*holder) && held[holder->bone];
            }
        }
        return held;
    }

    std::int32_t treeOf(std::int32_t bone) {
        while (joints_[bone].tree != bone) {
            bone = joints_[bone].tree = joints_[joints_[bone].tree].tree;
        }
        return bone;
    }

    /// A skeleton is fixed, so a number hangs from one other number only. The fitted parts decide first.
    void linkSockets(const JointPart& part) {
        for (const ChildSocket& socket : part.node->sockets) {
            const std::int32_t bone = boneOf(socket.child);
            if (bone < 0) {
                continue;
            }
            Joint& child = joints_[bone];
            if (child.holder != nullptr && child.holder->bone == part.bone) {
                child.needsMount |= child.holder != &part && child.socket != socket.matrix;
            } else if (child.holder != nullptr) {
                context_.warn("{}: its socket for part {} is not used, since \"{}\" has one too", part.place(),
                              socket.child, excerpt(child.holder->node->name));
            } else if (treeOf(part.bone) == bone && isFitted(part)) {
                fail(ErrorCode::InvalidAsset, "{}: its socket for part {} closes a cycle", part.place(), socket.child);
            } else if (treeOf(part.bone) != bone) {
                child.holder = &part;
                child.socket = socket.matrix;
                child.tree = part.bone;
            }
        }
    }

    void placeBones() {
        for (std::size_t bone = 0; bone < joints_.size(); ++bone) {
            Joint& joint = joints_[bone];
            if (joint.holder == nullptr) {
                continue;
            }
            const Transform socket = assembler_.split(joint.socket, joint.holder->file(), *joint.holder->node);
            // Under a socket with non-uniform scale a rotating part shears, which one bone cannot do.
            const bool nonUniform = !socket.scale.cwiseAbs().isConstant(std::abs(socket.scale.x()), 1e-3F);
            if (joint.needsMount || nonUniform) {
                joint.mount =
                    assembler_.addBone(joint.holder->file(), {.name = bones_[bone].name + " mount",
                                                              .parent = joint.holder->bone,
                                                              .rest = socket,
                                                              .source = INT32_MAX - static_cast<std::int32_t>(bone)});
                bones_[bone].parent = joint.mount;
            } else {
                bones_[bone].parent = joint.holder->bone;
                bones_[bone].rest = socket;
            }
        }
    }

    std::vector<PartSocket> socketsOf(const JointPart& part) {
        std::vector<PartSocket> sockets;
        std::set<std::int32_t> seen;
        for (const ChildSocket& socket : part.node->sockets) {
            const std::int32_t bone = boneOf(socket.child);
            const Joint* child = bone < 0 ? nullptr : &joints_[bone];
            if (child == nullptr || child->holder == nullptr || child->holder->bone != part.bone ||
                !seen.insert(bone).second) {
                continue;
            }
            sockets.push_back({.child = static_cast<BoneId>(bone),
                               .transform = assembler_.split(socket.matrix, part.file(), *part.node)});
            if (child->needsMount) {
                sockets.back().mount = static_cast<BoneId>(child->mount);
            }
        }
        return sockets;
    }

    Assembler& assembler_;
    std::vector<BoneData>& bones_;
    LoadContext& context_;
    std::vector<JointPart> parts_;
    std::vector<Joint> joints_; // by bone; mounts come after them
    std::map<std::uint32_t, std::int32_t> byNumber_;
};

} // namespace

void readJoints(std::span<const Levels> collections, std::span<const Levels> animations, const MdmOptions& options,
                Assembler& assembler) {
    JointReader reader{collections, options, assembler};
    reader.checkRoots(!animations.empty() || !options.parts.empty());
    for (const Levels& animation : animations) {
        if (collections.empty()) {
            reader.addPlaceholders(animation.finest());
        }
        reader.addClip(animation.finest());
    }
}

} // namespace sinew::io::mdm
