#include "cal3d_oracle.hpp"

#include <cal3d/corekeyframe.h>
#include <cal3d/coretrack.h>

#include <algorithm>
#include <map>
#include <stdexcept>

namespace sinew::test {
namespace {

bool load(CalCoreModel& core, const std::filesystem::path& file) {
    if (file.extension() == ".csf" || file.extension() == ".xsf") {
        return core.loadCoreSkeleton(file.string());
    }
    if (file.extension() == ".cmf" || file.extension() == ".xmf") {
        return core.loadCoreMesh(file.string()) >= 0;
    }
    const int asCycle = core.loadCoreAnimation(file.string());
    return asCycle >= 0 && core.loadCoreAnimation(file.string()) >= 0;
}

bool isOutsideKeys(CalAnimation& playing, float time) {
    return std::ranges::any_of(playing.getCoreAnimation()->getListCoreTrack(), [time](CalCoreTrack* track) {
        const int last = track->getCoreKeyframeCount() - 1;
        return last > 0 &&
               (time < track->getCoreKeyframe(0)->getTime() || time > track->getCoreKeyframe(last)->getTime());
    });
}

bool hasRing(const std::vector<Eigen::Vector4f>& all) {
    for (std::size_t a = 0; a < all.size(); ++a) {
        for (std::size_t b = 0; b < a; ++b) {
            for (std::size_t c = 0; c < b; ++c) {
                if (all[a].dot(all[b]) * all[b].dot(all[c]) * all[c].dot(all[a]) < 0.0F) {
                    return true;
                }
            }
        }
    }
    return false;
}

Vector3 fromCal3d(const CalVector& vector) {
    return {vector.x, vector.y, vector.z};
}

} // namespace

Cal3dOracle::Cal3dOracle(std::span<const std::filesystem::path> files, Cloth cloth,
                         const std::function<void(CalCoreModel&)>& edit) {
    for (const std::filesystem::path& file : files) {
        if (!load(core_, file)) {
            throw std::runtime_error("Cal3D cannot load " + file.string());
        }
    }
    const int meshes = core_.getCoreMeshCount();
    if (edit) {
        edit(core_);
    }
    model_ = std::make_unique<CalModel>(&core_);
    for (int mesh = 0; mesh < meshes; ++mesh) {
        model_->attachMesh(mesh);
    }
    if (cloth == Cloth::Off) {
        model_->disableInternalData();
    }
}

bool Cal3dOracle::extrapolated() {
    const float duration = mixer().getAnimationDuration();
    const float phase = duration > 0.0F ? mixer().getAnimationTime() / duration : 0.0F;
    const auto action = [](CalAnimation* playing) { return isOutsideKeys(*playing, playing->getTime()); };
    const auto cycle = [&](CalAnimation* playing) {
        return playing->getState() == CalAnimation::STATE_SYNC
                   ? isOutsideKeys(*playing, phase * playing->getCoreAnimation()->getDuration())
                   : action(playing);
    };
    return phase >= 1.0F || std::ranges::any_of(mixer().getAnimationActionList(), action) ||
           std::ranges::any_of(mixer().getAnimationCycle(), cycle);
}

bool Cal3dOracle::blendsARing() {
    const float phase = mixer().getAnimationTime() / std::max(mixer().getAnimationDuration(), 1e-9F);
    std::map<int, std::vector<Eigen::Vector4f>> rotations;
    const auto add = [&](CalAnimation* playing) {
        CalCoreAnimation& clip = *playing->getCoreAnimation();
        const bool inStep = playing->getState() == CalAnimation::STATE_SYNC;
        for (CalCoreTrack* track : clip.getListCoreTrack()) {
            CalVector translation;
            CalQuaternion rotation;
            track->getState(inStep ? phase * clip.getDuration() : playing->getTime(), translation, rotation);
            rotations[track->getCoreBoneId()].emplace_back(rotation.x, rotation.y, rotation.z, rotation.w);
        }
    };
    std::ranges::for_each(mixer().getAnimationActionList(), add);
    std::ranges::for_each(mixer().getAnimationCycle(), add);
    return std::ranges::any_of(rotations, [](const auto& bone) { return hasRing(bone.second); });
}

std::vector<Matrix3x4> Cal3dOracle::bones() {
    std::vector<Matrix3x4> matrices;
    for (CalBone* bone : model_->getSkeleton()->getVectorBone()) {
        Matrix3x4& matrix = matrices.emplace_back();
        for (int axis = 0; axis < 3; ++axis) {
            CalVector direction;
            direction[axis] = 1.0F;
            direction *= bone->getRotationAbsolute();
            matrix.col(axis) = fromCal3d(direction);
        }
        matrix.col(3) = fromCal3d(bone->getTranslationAbsolute());
    }
    return matrices;
}

Vertices Cal3dOracle::skin() {
    Vertices vertices;
    for (CalMesh* mesh : model_->getVectorMesh()) {
        for (CalSubmesh* submesh : mesh->getVectorSubmesh()) {
            if (submesh->hasInternalData()) {
                std::ranges::transform(submesh->getVectorVertex(), std::back_inserter(vertices.positions), fromCal3d);
                std::ranges::transform(submesh->getVectorNormal(), std::back_inserter(vertices.normals), fromCal3d);
                continue;
            }
            Vertices part{static_cast<std::size_t>(submesh->getVertexCount())};
            // Cal3D leaves free cloth vertices to its spring system unless they are made pinned.
            for (auto& cloth : submesh->getCoreSubmesh()->getVectorPhysicalProperty()) {
                cloth.weight = 0.0F;
            }
            model_->getPhysique()->calculateVertices(submesh, part.positions.front().data());
            model_->getPhysique()->calculateNormals(submesh, part.normals.front().data());
            vertices.positions.insert(vertices.positions.end(), part.positions.begin(), part.positions.end());
            vertices.normals.insert(vertices.normals.end(), part.normals.begin(), part.normals.end());
        }
    }
    return vertices;
}

} // namespace sinew::test
