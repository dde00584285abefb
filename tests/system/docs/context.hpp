#pragma once

#include <sinew/io/image.hpp>
#include <sinew/render_adapters/headless_context.hpp>
#include <sinew/render_adapters/renderer.hpp>
#include <sinew/sinew.h>
#include <sinew/sinew.hpp>

#include <GLES2/gl2.h>

#include <cstdio>
#include <cstdlib>
#include <iostream>

// What the manual's snippets take for granted: the reader's own variables and functions.
namespace manual {

extern std::shared_ptr<const sinew::CoreModel> core;
extern sinew::ModelData data;
extern sinew::Model model;
extern sinew::Mixer mixer;
extern sinew::Crowd crowd;
extern sinew::Scene scene;
extern sinew::Physique physique;
extern sinew::CoreSubmesh& submesh;
extern sinew::Renderer renderer;
extern sinew::Camera camera;
extern sinew::SkinTargets targets;
extern sinew::VertexBuffer buffer, tree, coarseTree;
extern sinew::Material material;
extern sinew::FileSystem& files;

extern sinew::AnimationId idle, walk, jog, run, wave, swing, lean, die, blink, aimPose;
extern sinew::BoneId hips, spine, neck, head, shoulder, elbow, hand;
extern sinew::BoneId leftHip, leftKnee, leftAnkle, rightHip, rightKnee, rightAnkle;
extern sinew::MorphId smile;
extern sinew::MeshId body, helmet, axe;
extern sinew::GeometryId fine, coarse;
extern sinew::NodeId torch;
extern sinew::TextureId smoke;

extern float dt, time, seconds, angle, speed;
extern std::size_t walkIndex, idleIndex, strideInBytes;
extern int width, height;
extern GLuint program, framebuffer;
extern sinew::Vector3 position, handle, behindTheElbow, dragon;
extern sinew::Quaternion rotation;
extern sinew::Matrix3x4 placement;
extern std::vector<sinew::Matrix3x4> palette, bones;
extern std::vector<sinew::Vector3> corners;
extern std::vector<std::byte> bytes, skeletonBytes, memory;
extern std::vector<std::uint8_t> rgba;

struct Pak {
    bool contains(const std::string& path) const;
    std::size_t size(const std::string& path) const;
    std::vector<std::byte> bytes(const std::string& path) const;
    std::span<const std::byte> bytesOf(const char* name) const;
};
extern std::shared_ptr<Pak> pak;

extern int engine;
void* engineAllocate(void* user, std::size_t size, std::size_t alignment);
void engineFree(void* user, void* block, std::size_t size, std::size_t alignment);
void engineParallelFor(void* user, std::size_t count, sinew_task task, void* taskData);

void playSound(std::string_view name);
void useMaterial(std::optional<sinew::MaterialId> id);
void draw(const sinew::CoreMaterial* look, std::size_t firstIndex, std::size_t indexCount);
float heightAt(const sinew::Vector3& place);
sinew::Vector3 normalAt(const sinew::Vector3& place);
std::vector<sinew::RagdollBone> readPhysics();
void* SDL_GL_GetProcAddress(const char* name); // NOLINT(readability-identifier-naming)

} // namespace manual
