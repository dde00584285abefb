#include "support/allocations.hpp"
#include "support/cloth.hpp"
#include "support/results.hpp"

#include <sinew/core/cooked.hpp>
#include <sinew/instance/crowd_world.hpp>
#include <sinew/instance/scene.hpp>
#include <sinew/mixer/blend_space.hpp>

#include <memory_resource>

namespace sinew::test {
namespace {

/// Never calls operator new, so whatever does is the runtime.
class FixedArena final : public Allocator {
public:
    explicit FixedArena(std::size_t grants) : grants_(grants) {}

    void* allocate(std::size_t bytes, std::size_t alignment) noexcept override {
        if (requests++ == grants_) {
            return nullptr;
        }
        live += bytes;
        return arena_.allocate(bytes, alignment);
    }
    void deallocate(void* /*memory*/, std::size_t bytes, std::size_t /*alignment*/) noexcept override { live -= bytes; }

    std::size_t requests = 0;
    std::size_t live = 0;

private:
    std::size_t grants_;
    std::vector<std::byte> memory_ = std::vector<std::byte>(1 << 20);
    std::pmr::monotonic_buffer_resource arena_{memory_.data(), memory_.size(), std::pmr::null_memory_resource()};
};

Result<void> useControls(Mixer& mixer, BoneOverrides& overrides, IkGoals& ik, Allocator& allocator) {
    const Result<BlendSpace> space = BlendSpace::create(std::array{BlendPoint{}}, allocator);
    SINEW_TRY(space);
    SINEW_TRY(space->apply(mixer, 0.0F));
    for (int action = 0; action < 6; ++action) {
        SINEW_TRY(mixer.executeAction({}, {.play = {.notices = true}}));
    }
    SINEW_TRY(overrides.set({}, {.translation = Vector3::Ones()}, 1.0F));
    SINEW_TRY(ik.setAim({.chain = std::array{AimJoint{}}}));
    return ik.setRagdoll(std::array{RagdollBone{}});
}

Result<void> useModel(const std::shared_ptr<const CoreModel>& core, Allocator& allocator) {
    Result<Model> model = Model::create(core, allocator);
    SINEW_TRY(model);
    SINEW_TRY(useControls(model->mixer(), model->overrides(), model->ik(), allocator));
    SINEW_TRY(model->enableCloth());
    SINEW_TRY(model->cloth()->setColliders(std::array{ClothCollider{.radius = 1.0F}}));
    SINEW_TRY(model->setSkinningMethod(SkinningMethod::DualQuaternion));
    SINEW_TRY(model->setKeepPreviousPalette(true));
    model->update(0.1F);
    std::array<std::byte, 4096> bytes{};
    Result<Model> twin = Model::create(core, allocator);
    SINEW_TRY(twin);
    SINEW_TRY(twin->restoreSnapshot(std::span{bytes}.first(must(model->saveSnapshot(bytes)))));
    std::array<Vector3, 2> positions;
    return twin->skin({.positions = {positions.data(), sizeof(Vector3), 2}});
}

Result<void> useCrowds(const std::shared_ptr<const CoreModel>& core, Allocator& allocator) {
    Result<Crowd> crowd = Crowd::create(core, 2, {.allocator = &allocator});
    SINEW_TRY(crowd);
    SINEW_TRY(crowd->ik(1));
    SINEW_TRY(crowd->resize(8));
    std::array<Matrix3x4, 8> palettes;
    SINEW_TRY(crowd->update(0.1F, {palettes}));
    Result<CrowdWorld> world = CrowdWorld::create({.allocator = &allocator});
    SINEW_TRY(world);
    SINEW_TRY(world->addKind(core, {.clothCount = 1}));
    const Result<CrowdMember*> member = world->add({}, {{0, 0, -2}});
    SINEW_TRY(member);
    SINEW_TRY((*member)->ik());
    SINEW_TRY(useControls((*member)->mixer(), *must((*member)->overrides()), *must((*member)->ik()), allocator));
    world->advance(0.1F);
    return world->pose({});
}

Result<void> useRuntime(std::span<const std::byte> cooked, Allocator& allocator) {
    const auto core = viewCooked(cooked, {.copy = true, .allocator = &allocator});
    SINEW_TRY(core);
    SINEW_TRY(useModel(*core, allocator));
    SINEW_TRY(useCrowds(*core, allocator));
    Result<Scene> scene = Scene::create(UpAxis::Y, allocator);
    SINEW_TRY(scene);
    SINEW_TRY(scene->addGroup({.name = "a name that is too long to lie within a string"}));
    SINEW_TRY(scene->addLight({}));
    DrawList list{allocator};
    return scene->query({}, list);
}

TEST(HostMemory, TheRuntimeTakesAllOfItsOwnFromTheAllocatorAndSurvivesEachRefusal) {
    ModelData data = clothModel({pendulum()});
    data.animations = {holdClip(1)};
    const std::vector<std::byte> cooked = must(cook(*baked(data)));
    FixedArena ample{SIZE_MAX};
    const std::size_t before = heapAllocations();
    const Result<void> used = useRuntime(cooked, ample);
    EXPECT_EQ(heapAllocations(), before);
    ASSERT_TRUE(succeeds(used));
    ASSERT_GT(ample.requests, 50U);
    for (std::size_t grants = 0; grants < ample.requests; ++grants) {
        FixedArena scarce{grants};
        ASSERT_TRUE(failsWith(useRuntime(cooked, scarce), ErrorCode::OutOfMemory)) << grants;
        ASSERT_EQ(scarce.live, 0U) << grants;
    }
}

} // namespace
} // namespace sinew::test
