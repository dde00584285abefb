/* Plays a model's first clip for half a second, and skins it: sinew_c_example MODEL */

#include <sinew/sinew.h>

#include <stdio.h>
#include <stdlib.h>

typedef struct Vertex {
    float position[3];
    float normal[3];
} Vertex;

static void check(sinew_status status) {
    if (status != SINEW_OK) {
        fprintf(stderr, "error %d: %s\n", (int)status, sinew_error_message());
        exit(1);
    }
}

int main(int argc, char** argv) {
    const char* path = argc > 1 ? argv[1] : "examples/flag/flag.cfg";
    sinew_core* core = NULL;
    sinew_model* model = NULL;
    sinew_mixer* mixer = NULL;
    check(sinew_core_load_files(&path, 1, NULL, &core));
    check(sinew_model_create(core, NULL, &model));
    check(sinew_model_mixer(model, &mixer));

    sinew_play play = SINEW_PLAY_DEFAULTS;
    play.flags = SINEW_PLAY_NOTICES | SINEW_PLAY_AUTO_LOCK;
    check(sinew_mixer_execute_action(mixer, 0, 0.0F, 0.0F, 1.0F, &play));
    check(sinew_model_update(model, 0.5F));

    size_t events = 0;
    check(sinew_mixer_events(mixer, NULL, 0, &events));

    const sinew_physique* physique = NULL;
    size_t count = 0;
    size_t indices = 0;
    check(sinew_model_physique(model, &physique));
    check(sinew_physique_counts(physique, &count, &indices));
    Vertex* vertices = calloc(count + 1, sizeof(Vertex));
    if (vertices == NULL) {
        return 1;
    }
    const sinew_targets targets = {.size = sizeof targets,
                                   .positions = {vertices->position, sizeof(Vertex), count},
                                   .normals = {vertices->normal, sizeof(Vertex), count}};
    check(sinew_model_skin(model, &targets));

    float highest = vertices[0].position[1];
    for (size_t index = 1; index < count; ++index) {
        highest = vertices[index].position[1] > highest ? vertices[index].position[1] : highest;
    }
    printf("%zu event, and %zu vertices that reach y = %.2f\n", events, count, (double)highest);

    free(vertices);
    sinew_model_destroy(model);
    sinew_core_destroy(core);
    return 0;
}
