#pragma once

#include "app/model_preview.hpp"

namespace sinew::viewer {

/// The model that is viewed, and all that the user has set.
struct Playback {
    Playback(Model viewed, std::optional<AnimationId> firstCycle, UpAxis up);

    /// Fades to that clip alone, or with none to the rest pose.
    void solo(std::optional<AnimationId> clip);
    void setWeight(AnimationId clip, float weight, float fadeSeconds);
    void playAction(AnimationId clip);
    void update(float seconds);
    /// Aims the camera at the model, all through the cycles that play.
    void frame(float aspect);

    Model model;
    std::vector<float> weights; ///< By clip.
    bool playing = true;
    float speed = 1.0F;
    PlayOptions actions; ///< The blend and the mask of the next action.
    RootMotion rootMotion;
    std::string lastEvent;
    bool hasCloth = false;
    app::PreviewOptions options;
    app::Orbit orbit;
    Bounds extent;
};

} // namespace sinew::viewer
