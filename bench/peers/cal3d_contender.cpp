#include "peers/character.hpp"

#include <cal3d/cal3d.h>
#include <cal3d/coretrack.h>

#include <algorithm>
#include <stdexcept>

namespace sinew::bench {
namespace {

/// Asks Cal3D where the axes go, which is right whatever its conventions are.
template <typename Rotation>
Affine affineOf(const Rotation& rotation, const CalVector& translation) {
    std::array<CalVector, 3> axes{CalVector{1.0F, 0.0F, 0.0F}, {0.0F, 1.0F, 0.0F}, {0.0F, 0.0F, 1.0F}};
    for (CalVector& axis : axes) {
        axis *= rotation;
    }
    return {{{axes[0].x, axes[1].x, axes[2].x, translation.x},
             {axes[0].y, axes[1].y, axes[2].y, translation.y},
             {axes[0].z, axes[1].z, axes[2].z, translation.z}}};
}

void startCycles(CalMixer& mixer, std::size_t member, const Playback& playback) {
    for (std::size_t clip = 0; clip < playback.clips; ++clip) {
        mixer.blendCycle(static_cast<int>(clip), playback.weightOf(clip), 0.0F);
    }
    mixer.updateAnimation(0.0F);
    mixer.setAnimationTime(static_cast<float>(startPhase(member) * mixer.getAnimationDuration()));
    mixer.updateSkeleton();
}

class Cal3dSampler final : public Runner {
public:
    Cal3dSampler(CalCoreModel& core, const Sampling& sampling) : times_(sampling.times) {
        const std::list<CalCoreTrack*>& tracks = core.getCoreAnimation(0)->getListCoreTrack();
        tracks_.assign(tracks.begin(), tracks.end());
        for (CalCoreBone* bone : core.getCoreSkeleton()->getVectorCoreBone()) {
            pose_.push_back({bone->getTranslation(), bone->getRotation()});
        }
    }

    void run(std::size_t steps) override {
        for (std::size_t step = 0; step < steps; ++step) {
            for (CalCoreTrack* track : tracks_) {
                Local& local = pose_[track->getCoreBoneId()];
                track->getState(times_[next_], local.translation, local.rotation);
            }
            next_ = next_ + 1 < times_.size() ? next_ + 1 : 0;
        }
    }

    [[nodiscard]] Output output(std::size_t /*member*/) const override {
        Output output;
        for (const Local& local : pose_) {
            output.localTransforms.push_back(affineOf(local.rotation, local.translation));
        }
        return output;
    }

private:
    struct Local {
        CalVector translation;
        CalQuaternion rotation;
    };

    std::span<const float> times_;
    std::size_t next_ = 0;
    std::vector<CalCoreTrack*> tracks_;
    std::vector<Local> pose_;
};

// Cal3D is spared the rest of CalModel::update (morphs, and cloth unless it is wanted) and any copy of its
// palette, which stays in its bones.
class Cal3dPlayer final : public Runner {
public:
    Cal3dPlayer(CalCoreModel& core, const Rig& rig, const Playback& playback)
        : rig_(rig), playback_(playback), vertices_(playback.skins ? playback.members * rig.vertices.size() : 0) {
        for (std::size_t member = 0; member < playback.members; ++member) {
            CalModel& model = *models_.emplace_back(std::make_unique<CalModel>(&core));
            for (int mesh = 0; playback.skins && mesh < core.getCoreMeshCount(); ++mesh) {
                model.attachMesh(mesh);
            }
            if (!playback.cloth) {
                model.disableInternalData();
            }
            model.getPhysique()->setNormalization(playback.unitNormals);
            startCycles(*model.getMixer(), member, playback);
        }
    }

    void run(std::size_t steps) override {
        for (std::size_t step = 0; step < steps; ++step) {
            Vertex* next = vertices_.data();
            for (const std::unique_ptr<CalModel>& model : models_) {
                if (playback_.poses) {
                    model->getAbstractMixer()->updateAnimation(stepSeconds);
                    model->getAbstractMixer()->updateSkeleton();
                }
                if (playback_.cloth) {
                    model->getPhysique()->update();
                    model->getSpringSystem()->update(stepSeconds);
                }
                if (playback_.skins) {
                    next = skin(*model, next);
                }
            }
        }
    }

    [[nodiscard]] Output output(std::size_t member) const override {
        Output output;
        if (playback_.skins) {
            const Vertex* first = &vertices_[member * rig_.vertices.size()];
            output.vertices.assign(first, first + rig_.vertices.size());
            return output;
        }
        for (const RigSlot& slot : rig_.slots) {
            CalBone* bone = slot.bone < 0 ? nullptr : models_[member]->getSkeleton()->getBone(slot.bone);
            output.palette.push_back(bone == nullptr
                                         ? identityAffine
                                         : affineOf(bone->getTransformMatrix(), bone->getTranslationBoneSpace()));
        }
        return output;
    }

private:
    static int copyCloth(CalSubmesh& submesh, Vertex* next) {
        const auto toVertex = [](const CalVector& position, const CalVector& normal) {
            return Vertex{{position.x, position.y, position.z}, {normal.x, normal.y, normal.z}};
        };
        std::ranges::transform(submesh.getVectorVertex(), submesh.getVectorNormal(), next, toVertex);
        return submesh.getVertexCount();
    }

    static Vertex* skin(CalModel& model, Vertex* next) {
        CalPhysique& physique = *model.getPhysique();
        for (CalMesh* mesh : model.getVectorMesh()) {
            for (CalSubmesh* submesh : mesh->getVectorSubmesh()) {
                next += submesh->hasInternalData()
                            ? copyCloth(*submesh, next)
                            : physique.calculateVerticesAndNormals(submesh, next->position.data(), sizeof(Vertex));
            }
        }
        return next;
    }

    const Rig& rig_;
    Playback playback_;
    std::vector<std::unique_ptr<CalModel>> models_;
    OutputBuffer<Vertex> vertices_;
};

class Cal3dContender final : public Contender {
public:
    explicit Cal3dContender(const Character& character)
        : rig_(character.rig), core_(loadWithCal3d(character.cal3d.value())) {
        // Cal3D adds the key that closes a loop when the clip first plays as a cycle, and sampling needs it too.
        const CalModel model{core_.get()};
        startCycles(*model.getMixer(), 0, {});
    }

    [[nodiscard]] std::string_view name() const override { return "cal3d"; }
    [[nodiscard]] Accuracy accuracy() const override { return {.oneClip = 5e-4F, .blended = 5e-4F}; }
    [[nodiscard]] bool hasCloth() const override { return true; }

    using Contender::start;

    std::unique_ptr<Runner> start(const Sampling& sampling) override {
        return std::make_unique<Cal3dSampler>(*core_, sampling);
    }

    std::unique_ptr<Runner> start(const Playback& playback) override {
        return std::make_unique<Cal3dPlayer>(*core_, rig_, playback);
    }

private:
    const Rig& rig_;
    std::shared_ptr<CalCoreModel> core_;
};

void requireLoaded(bool loaded, const std::filesystem::path& file) {
    if (!loaded) {
        throw std::runtime_error{"Cal3D cannot load " + file.string() + ": " + CalError::getLastErrorDescription()};
    }
}

} // namespace

std::shared_ptr<CalCoreModel> loadWithCal3d(const Cal3dFiles& files) {
    auto core = std::make_shared<CalCoreModel>(files.skeleton.stem().string());
    requireLoaded(core->loadCoreSkeleton(files.skeleton.string()), files.skeleton);
    for (const std::filesystem::path& mesh : files.meshes) {
        requireLoaded(core->loadCoreMesh(mesh.string()) >= 0, mesh);
    }
    for (const std::filesystem::path& clip : files.clips) {
        requireLoaded(core->loadCoreAnimation(clip.string()) >= 0, clip);
    }
    for (const std::filesystem::path& material : files.materials) {
        requireLoaded(core->loadCoreMaterial(material.string()) >= 0, material);
    }
    return core;
}

PartCounts countCal3dParts(CalCoreModel& core) {
    return {core.getCoreSkeleton()->getVectorCoreBone().size(), static_cast<std::size_t>(core.getCoreMeshCount()),
            static_cast<std::size_t>(core.getCoreAnimationCount()),
            static_cast<std::size_t>(core.getCoreMaterialCount())};
}

std::unique_ptr<Contender> makeCal3dContender(const Character& character) {
    return std::make_unique<Cal3dContender>(character);
}

} // namespace sinew::bench
