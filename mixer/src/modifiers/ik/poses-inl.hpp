// Included once for each Highway target, so the guard toggles in place of `#pragma once`.
#if defined(SINEW_IK_POSES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_IK_POSES_INL
#undef SINEW_IK_POSES_INL
#else
#define SINEW_IK_POSES_INL
#endif

#include "modifiers/ik/bones.hpp"
#include "modifiers/ik/geometry-inl.hpp"
#include "modifiers/ik/solvers.hpp"

#include <algorithm>

// The poses and goals of W characters side by side, and the ways from one bone's space to another's.

HWY_BEFORE_NAMESPACE();
namespace sinew::detail::ik::HWY_NAMESPACE {

/// A space within its parent's. Where a scale is 0, nothing that is taken into it stays finite.
template <std::size_t W>
struct Space {
    Axes<W> axes; // of the rotation
    Vec3<W> translation;
    Vec3<W> scale; // only if `scaled`
    bool scaled;

    [[nodiscard]] HWY_INLINE Vec3<W> inverseScale() const { return {1.0F / scale.x, 1.0F / scale.y, 1.0F / scale.z}; }

    /// From this space to its parent's, for vectors and for points that are measured from this one's origin.
    template <typename Vectors>
    HWY_INLINE void turnOut(Vectors& vectors) const {
        if (scaled) {
            vectors.transform([&](const Vec3<W>& vector) HWY_ATTR { return vector.times(scale); });
        }
        vectors.transform([&](const Vec3<W>& vector) HWY_ATTR { return axes * vector; });
    }
    template <typename Vectors>
    HWY_INLINE void turnIn(Vectors& vectors) const {
        vectors.transform([&](const Vec3<W>& vector) HWY_ATTR { return axes.transposeTimes(vector); });
        if (scaled) {
            const Vec3<W> inverse = inverseScale();
            vectors.transform([&](const Vec3<W>& vector) HWY_ATTR { return vector.times(inverse); });
        }
    }

    template <typename Vectors>
    HWY_INLINE void carryOut(Vectors& vectors) const {
        turnOut(vectors);
        vectors.add(translation);
    }
    /// The translation goes first, so that a world far from its origin loses no digits.
    template <typename Vectors>
    HWY_INLINE void carryIn(Vectors& vectors) const {
        vectors.subtract(translation);
        turnIn(vectors);
    }
};

/// Carries vectors from the space of `bone` to that of `above`, which is the bone itself, an ancestor or modelSpace.
template <typename Skeleton, typename Vectors>
HWY_INLINE void carryUp(const Skeleton& bones, Vectors& vectors, BoneId bone, BoneId above) {
    for (; bone != above; bone = bones.parent(bone)) {
        bones.space(bone).carryOut(vectors);
    }
}

/// The way back.
template <typename Skeleton, typename Vectors>
HWY_INLINE void carryDown(const Skeleton& bones, Vectors& vectors, BoneId above, BoneId bone) {
    while (above != bone) {
        // Bones know only their parents. Of a longer way than this holds, each round keeps the top.
        std::array<BoneId, 16> way; // NOLINT(*-member-init): filled before use
        std::size_t count = 0;
        for (BoneId step = bone; step != above; step = bones.parent(step)) {
            way[count++ % way.size()] = step;
        }
        for (std::size_t left = std::min(count, way.size()); left > 0; --left) {
            above = way[--count % way.size()];
            bones.space(above).carryIn(vectors);
        }
    }
}

/// The rest pose, which is the same for all.
template <std::size_t W>
struct RestPoses {
    const BoneRecord* records;

    [[nodiscard]] HWY_INLINE BoneId parent(BoneId bone) const {
        return static_cast<BoneId>(records[toIndex(bone)].parent);
    }
    [[nodiscard]] HWY_INLINE Vec3<W> translation(BoneId bone) const {
        return Vec3<W>::of(records[toIndex(bone)].rest.translation);
    }
    [[nodiscard]] HWY_INLINE Space<W> space(BoneId bone) const {
        const Transform& rest = records[toIndex(bone)].rest;
        const Quat<W> rotation{rest.rotation.w(), {rest.rotation.x(), rest.rotation.y(), rest.rotation.z()}};
        return {Axes<W>::of(rotation), translation(bone), Vec3<W>::of(rest.scale), true};
    }
};

/// Reads and writes single bones, whose ids the caller has checked.
template <std::size_t W>
class Poses {
public:
    /// poseOf(character) gives a Pose. They have one skeleton, and all or none are scaled.
    template <typename PoseOf>
    HWY_INLINE explicit Poses(const PoseOf& poseOf)
        : rest_{baked(poseOf(0).skeleton()).bones.data()}, scaled_(PoseAccess::scaled(poseOf(0))) {
        for (std::size_t lane = 0; lane < W; ++lane) {
            groups_[lane] = PoseAccess::groups(poseOf(lane));
        }
    }

    [[nodiscard]] HWY_INLINE bool scaled() const { return scaled_; }
    [[nodiscard]] HWY_INLINE RestPoses<W> rest() const { return rest_; }
    [[nodiscard]] HWY_INLINE BoneId parent(BoneId bone) const { return rest_.parent(bone); }

    [[nodiscard]] HWY_INLINE Quat<W> rotation(BoneId bone) const { return {row(bone, 3), rows(bone, 0)}; }
    [[nodiscard]] HWY_INLINE Vec3<W> translation(BoneId bone) const { return rows(bone, 4); }
    [[nodiscard]] HWY_INLINE Vec3<W> scale(BoneId bone) const {
        return scaled_ ? rows(bone, 7) : Vec3<W>{1.0F, 1.0F, 1.0F};
    }
    [[nodiscard]] HWY_INLINE Space<W> space(BoneId bone) const {
        return {Axes<W>::of(rotation(bone)), translation(bone), scale(bone), scaled_};
    }

    // These change those characters alone, and drop a value that is not usable.
    HWY_INLINE void setRotation(BoneId bone, const Quat<W>& value, Mask<W> characters) const {
        const Real<W> squared = value.squaredLength();
        const Quat<W> unit = normalised(value);
        write<4>(bone, 0, {floatsOf(unit.axis.x), floatsOf(unit.axis.y), floatsOf(unit.axis.z), floatsOf(unit.w)},
                 characters & (squared > 1e-24F) & (squared < largestNumber));
    }
    /// In the parent's space.
    HWY_INLINE void addRotation(BoneId bone, const Quat<W>& delta, Mask<W> characters) const {
        setRotation(bone, delta * rotation(bone), characters);
    }
    HWY_INLINE void setTranslation(BoneId bone, const Vec3<W>& value, Mask<W> characters) const {
        write<3>(bone, 4, {floatsOf(value.x), floatsOf(value.y), floatsOf(value.z)}, characters & isUsable(value));
    }

private:
    /// In floats from the start of a pose.
    [[nodiscard]] HWY_INLINE std::size_t offsetOf(BoneId bone) const {
        const std::size_t lane = rest_.records[toIndex(bone)].lane;
        return lane + (lane & ~(laneCount - 1)) * (sizeof(PoseGroup) / sizeof(Lanes) - 1);
    }
    [[nodiscard]] HWY_INLINE float& at(std::size_t character, std::size_t offset, std::size_t index) const {
        return reinterpret_cast<float*>(groups_[character])[offset + index * laneCount];
    }
    [[nodiscard]] HWY_INLINE Real<W> row(BoneId bone, std::size_t index) const {
        return gather<W>([&, offset = offsetOf(bone)](std::size_t lane) HWY_ATTR { return at(lane, offset, index); });
    }
    [[nodiscard]] HWY_INLINE Vec3<W> rows(BoneId bone, std::size_t first) const {
        return {row(bone, first), row(bone, first + 1), row(bone, first + 2)};
    }

    template <std::size_t Rows>
    HWY_INLINE void write(BoneId bone, std::size_t first, const std::array<std::array<float, W>, Rows>& values,
                          Mask<W> characters) const {
        const std::size_t offset = offsetOf(bone);
        const bool toAll = all(characters);
        const std::array<float, W> chosen = floatsOf(select(characters, 1.0F, 0.0F));
        for (std::size_t lane = 0; lane < W; ++lane) {
            if (HWY_LIKELY(toAll) || (W > 1 && chosen[lane] > 0.0F)) {
                for (std::size_t index = 0; index < Rows; ++index) {
                    at(lane, offset, first + index) = values[index][lane];
                }
            }
        }
    }

    RestPoses<W> rest_;
    PoseGroup* groups_[W];
    bool scaled_;
};

/// From model space to that of a bone, or of modelSpace. Unlike carryDown(), it is made on the way up, and so does not
/// have to find the root before it can start. Nothing stays finite below a scale of 0.
template <std::size_t W>
class FromModel {
public:
    HWY_INLINE FromModel(const Poses<W>& bones, BoneId bone) {
        for (; bone != modelSpace; bone = bones.parent(bone)) {
            const Space<W> space = bones.space(bone);
            if (bones.scaled()) {
                const Vec3<W> inverse = space.inverseScale();
                rows_.transform([&](const Vec3<W>& row) HWY_ATTR { return row.times(inverse); });
            }
            rows_.transform([&](const Vec3<W>& row) HWY_ATTR { return space.axes * row; });
            offset_ = offset_ + rows_.dots(space.translation);
        }
    }

    [[nodiscard]] HWY_INLINE Vec3<W> vector(const Vec3<W>& given) const { return rows_.dots(given); }
    [[nodiscard]] HWY_INLINE Vec3<W> point(const Vec3<W>& given) const { return vector(given) - offset_; }

private:
    Bundle<W, 0, 3> rows_{Vec3<W>::unit(0), Vec3<W>::unit(1), Vec3<W>::unit(2)};
    Vec3<W> offset_ = Vec3<W>::zero();
};

/// From 1 to W tasks. Spare lanes repeat the last, and so write what it writes.
template <std::size_t W, typename Goal>
class Batch {
public:
    HWY_INLINE explicit Batch(std::span<const Task<Goal>> tasks) : size_(tasks.size()) {
        for (std::size_t lane = 0; lane < W; ++lane) {
            tasks_[lane] = &tasks[std::min(lane, tasks.size() - 1)];
        }
    }

    [[nodiscard]] HWY_INLINE std::size_t size() const { return W == 1 ? 1 : size_; }
    HWY_INLINE const Task<Goal>& operator[](std::size_t lane) const { return *tasks_[lane]; }
    /// Its bones, and the options that it has, are those of all.
    [[nodiscard]] HWY_INLINE const Goal& shape() const { return *tasks_[0]->goal; }

    [[nodiscard]] HWY_INLINE Poses<W> poses() const {
        return Poses<W>{[&](std::size_t lane) HWY_ATTR -> Pose& { return *tasks_[lane]->pose; }};
    }
    [[nodiscard]] HWY_INLINE Real<W> number(float Goal::*field) const {
        return gather<W>([&](std::size_t lane) HWY_ATTR { return tasks_[lane]->goal->*field; });
    }
    [[nodiscard]] HWY_INLINE Vec3<W> vector(Vector3 Goal::*field) const {
        return gatherVectors<W>([&](std::size_t lane)
                                    HWY_ATTR -> const Vector3& { return tasks_[lane]->goal->*field; });
    }
    /// Of an option that they have.
    [[nodiscard]] HWY_INLINE Vec3<W> vector(std::optional<Vector3> Goal::*field) const {
        return gatherVectors<W>([&](std::size_t lane)
                                    HWY_ATTR -> const Vector3& { return *(tasks_[lane]->goal->*field); });
    }
    /// Of the joint at that index in their chains.
    [[nodiscard]] HWY_INLINE Real<W> limit(std::size_t joint) const {
        return gather<W>([&](std::size_t lane) HWY_ATTR { return tasks_[lane]->parts[joint].limit; });
    }

    [[nodiscard]] HWY_INLINE bool hasWorld() const { return tasks_[0]->world != nullptr; }
    /// Model space within the world.
    [[nodiscard]] HWY_INLINE Space<W> world() const {
        const auto rotation = [&](std::size_t lane)
                                  HWY_ATTR -> const Quaternion& { return tasks_[lane]->world->rotation; };
        const auto place = [&](std::size_t lane)
                               HWY_ATTR -> const Vector3& { return tasks_[lane]->world->translation; };
        const auto scale = [&](std::size_t lane) HWY_ATTR -> const Vector3& { return tasks_[lane]->world->scale; };
        return {Axes<W>::of(gatherRotations<W>(rotation)), gatherVectors<W>(place), gatherVectors<W>(scale), true};
    }

    /// From the space that the goals are given in.
    template <typename Vectors>
    HWY_INLINE void carryToModel(const Poses<W>& bones, Vectors& vectors) const {
        if (shape().relativeTo) {
            carryUp(bones, vectors, *shape().relativeTo, modelSpace);
        } else if (hasWorld()) {
            world().carryIn(vectors);
        }
    }

private:
    const Task<Goal>* tasks_[W];
    std::size_t size_;
};

/// Calls Solver<W>::solve() for as many tasks at a time as pays. A batch costs about as much as two lone tasks do.
template <template <std::size_t> typename Solver, typename Goal, typename... Arguments>
HWY_INLINE void solveInBatches(std::span<const Task<Goal>> tasks, bool fitsBatches = true, Arguments... arguments) {
    if constexpr (batchWidth > 1) {
        while (tasks.size() > 2 && fitsBatches) {
            const std::size_t count = std::min(tasks.size(), batchWidth);
            Solver<batchWidth>::solve(tasks.first(count), arguments...);
            tasks = tasks.subspan(count);
        }
    }
    for (const Task<Goal>& task : tasks) {
        Solver<1>::solve({&task, 1}, arguments...);
    }
}

} // namespace sinew::detail::ik::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
