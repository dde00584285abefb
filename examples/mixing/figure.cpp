#include "examples.hpp"

namespace examples {
namespace {

Quaternion rotationBy(float degrees, const Vector3& axis) {
    return Quaternion{Eigen::AngleAxisf{degrees * 0.01745329F, axis}};
}

std::uint32_t indexOf(const ModelData& data, std::string_view name) {
    const auto found = std::ranges::find(data.bones, name, &BoneData::name);
    return static_cast<std::uint32_t>(found - data.bones.begin());
}

TrackData swing(std::uint32_t bone, float seconds, const Vector3& axis, float first, float second) {
    return {.bone = bone,
            .rotation = {{0.0F, seconds / 2.0F, seconds},
                         {rotationBy(first, axis), rotationBy(second, axis), rotationBy(first, axis)}}};
}

AnimationData stride(const ModelData& data, const char* name, float seconds, float distance, float degrees) {
    const Vector3 hips = data.bones[0].rest.translation;
    return {.name = name,
            .duration = seconds,
            .tracks = {{.bone = 0, .translation = {{0.0F, seconds}, {hips, hips + distance * Vector3::UnitZ()}}},
                       swing(indexOf(data, "LeftUpLeg"), seconds, Vector3::UnitX(), -degrees, degrees),
                       swing(indexOf(data, "RightUpLeg"), seconds, Vector3::UnitX(), degrees, -degrees),
                       swing(indexOf(data, "LeftArm"), seconds, Vector3::UnitX(), degrees, -degrees),
                       swing(indexOf(data, "RightArm"), seconds, Vector3::UnitX(), -degrees, degrees)}};
}

} // namespace

ModelData stickFigure(float size) {
    ModelData data;
    const auto add = [&](const std::string& name, const std::string& parent, const Vector3& offset) {
        data.bones.push_back(
            {name, parent.empty() ? -1 : static_cast<std::int32_t>(indexOf(data, parent)), {size * offset}});
    };
    add("Hips", "", {0.0F, 1.0F, 0.0F});
    add("Spine", "Hips", {0.0F, 0.1F, 0.0F});
    add("Head", "Spine", {0.0F, 0.5F, 0.0F});
    for (const auto& [name, x] : {std::pair{"Left", 1.0F}, {"Right", -1.0F}}) {
        const std::string side = name;
        add(side + "Arm", "Spine", {0.2F * x, 0.4F, 0.0F});
        add(side + "ForeArm", side + "Arm", {0.0F, -0.3F, -0.01F});
        add(side + "Hand", side + "ForeArm", {0.0F, -0.3F, 0.01F});
        add(side + "UpLeg", "Hips", {0.1F * x, 0.0F, 0.0F});
        add(side + "Leg", side + "UpLeg", {0.0F, -0.5F, 0.02F});
        add(side + "Foot", side + "Leg", {0.0F, -0.5F, -0.02F});
    }
    data.animations = {stride(data, "idle", 2.0F, 0.0F, 0.0F),
                       stride(data, "walk", 1.0F, 1.4F * size, 25.0F),
                       stride(data, "run", 0.6F, 2.4F * size, 45.0F),
                       {.name = "wave",
                        .duration = 1.0F,
                        .tracks = {swing(indexOf(data, "LeftArm"), 1.0F, Vector3::UnitZ(), 150.0F, 180.0F),
                                   swing(indexOf(data, "LeftUpLeg"), 1.0F, Vector3::UnitZ(), 0.0F, 0.0F)}},
                       {.name = "bow",
                        .duration = 1.0F,
                        .tracks = {swing(indexOf(data, "Spine"), 1.0F, Vector3::UnitX(), 0.0F, 60.0F)}}};
    return data;
}

BoneId boneOf(const Model& model, std::string_view name) {
    return model.core().skeleton().findBone(name).value();
}

Vector3 positionOf(const Model& model, std::string_view bone) {
    return model.skeleton().modelTransform(boneOf(model, bone)).col(3);
}

} // namespace examples
