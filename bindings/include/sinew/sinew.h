#ifndef SINEW_SINEW_H
#define SINEW_SINEW_H

/**
 * @file
 * sinew for C99, and for other languages through their foreign-function interfaces. Unless it says otherwise, a
 * function does what the C++ one of the same name does. docs/integration.md is the guide.
 *
 * - A call that fails changes nothing, and no exception leaves it. Null, an unknown id, a flag that is
 *   for another call, a number that is not finite, a negative stride, size or count, or a short buffer is an
 *   error. An empty buffer may be null.
 * - A struct that starts with `size` must have its own sizeof there. Where it may be null, that gives the defaults.
 *   So do zeros, except in the two structs that have a macro for their defaults.
 * - A matrix is 12 floats: three rows, whose last column is the translation. A rotation is a quaternion x, y, z, w.
 * - Any thread may use a core or a hardware model. Separate models and crowds may be used on separate threads.
 */

#include <sinew/export.h>
#include <sinew/version.h>

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(readability-identifier-naming): C has no namespaces, and its own manners */

/** Even from a static build they are visible, so that it can be wrapped in a shared library. */
#if defined(__GNUC__) && !defined(_WIN32)
#define SINEW_C_API __attribute__((visibility("default")))
#else
#define SINEW_C_API SINEW_API
#endif

typedef int32_t sinew_status;
enum {
    SINEW_OK = 0,
    SINEW_INVALID_ARGUMENT = 1,
    SINEW_INVALID_ASSET = 2,
    SINEW_UNSUPPORTED = 3,
    SINEW_LIMIT_EXCEEDED = 4,
    SINEW_NOT_FOUND = 5,
    SINEW_IO_ERROR = 6,
    SINEW_OUT_OF_MEMORY = 7,
    SINEW_INTERNAL_ERROR = 8
};

/** The SINEW_VERSION that the library was built with. */
SINEW_C_API uint32_t sinew_version(void);
/** Why the last call that failed on this thread did so. Valid until the next failure there. */
SINEW_C_API const char* sinew_error_message(void);

/** Bytes, normally UTF-8, without a terminator. They live as long as the core. */
typedef struct sinew_text {
    const char* data;
    size_t size;
} sinew_text;

/* ---- The host's allocator and job system ---- */

typedef void (*sinew_task)(void* data, size_t item, size_t worker);

/**
 * It is copied. What its users point to must outlive whatever is made with it. Hooks are called from every thread that
 * uses such a handle, also at once, and must return. A model or a crowd takes its core's hooks for those that are null.
 */
typedef struct sinew_host {
    size_t size;
    void* allocator_user;
    /** Both or neither. Null is a failure. `alignment` is a power of two, at most 64. */
    void* (*allocate)(void* user, size_t bytes, size_t alignment);
    void (*deallocate)(void* user, void* memory, size_t bytes, size_t alignment);
    void* jobs_user;
    /**
     * If set, calls task(data, item, worker) once for each item below `count`, and returns when all are done. `worker`
     * is below `worker_count`, and no two calls that overlap in time have the same one.
     */
    void (*parallel_for)(void* user, size_t count, sinew_task task, void* data);
    size_t worker_count;
} sinew_host;

/* ---- Core models: what instances share ---- */

typedef struct sinew_core sinew_core;

enum {
    SINEW_LOAD_TANGENTS = 1,      /**< Makes them where they are missing, from `tangent_uv_set`. */
    SINEW_LOAD_ROTATE_X_AXIS = 2, /**< This and the next two are the switches of Cal3D's loader. */
    SINEW_LOAD_INVERT_V = 4,
    SINEW_LOAD_FLIP_WINDING = 8
};

/** Needed only during the call. Each pointer may be null. */
typedef struct sinew_load_options {
    size_t size;
    const sinew_host* host;
    const char* root; /**< Files may refer only to files under it; by default, the parent of the model's folder. */
    const char* name; /**< Stands for the path of a file in memory. */
    void* user;
    /**
     * In place of the disk: gives 0 if there is no such file. With null `contents` it is only asked that. The bytes
     * must stay until the next call, or the end of the load.
     */
    int32_t (*read_file)(void* user, const char* path, sinew_text* contents);
    /** Is told, after a load that succeeds, of each thing that was skipped or repaired. */
    void (*warn)(void* user, const char* message);
    size_t max_file_bytes; /**< 0 for the default and SIZE_MAX for no limit, as in the next four. */
    size_t max_data_bytes;
    size_t max_bones;
    size_t max_vertices;
    size_t max_nesting;
    uint32_t flags;
    uint32_t tangent_uv_set;
} sinew_load_options;

/** One model, from a file or from its parts. Paths are UTF-8. No file stays in use. `options` may be null. */
SINEW_C_API sinew_status sinew_core_load_files(const char* const* paths, size_t count,
                                               const sinew_load_options* options, sinew_core** core);
/** The bytes are needed only during the call. They can refer to other files only through `read_file`. */
SINEW_C_API sinew_status sinew_core_load_memory(const void* bytes, size_t size, const sinew_load_options* options,
                                                sinew_core** core);
/** Whatever was made from it keeps it alive. Like each function that destroys, it ignores null. */
SINEW_C_API void sinew_core_destroy(sinew_core* core);

enum {
    SINEW_BONE = 0,
    SINEW_ANIMATION = 1,
    SINEW_MESH = 2,
    SINEW_MORPH = 3,
    SINEW_MASK = 4,
    SINEW_MATERIAL_SET = 5,
    SINEW_MATERIAL = 6
};

/** `part` is one of the above. Ids run from 0 up to the count. */
SINEW_C_API sinew_status sinew_core_count(const sinew_core* core, int32_t part, size_t* count);
SINEW_C_API sinew_status sinew_core_find(const sinew_core* core, int32_t part, const char* name, uint32_t* id);
SINEW_C_API sinew_status sinew_core_name(const sinew_core* core, int32_t part, uint32_t id, sinew_text* name);

typedef struct sinew_core_info {
    size_t size;
    size_t palette_size; /**< Matrices in one palette. */
    int32_t up_axis;     /**< 1 for y and 2 for z. */
    float rest_min[3];
    float rest_max[3];
    int32_t reserved;
} sinew_core_info;

SINEW_C_API sinew_status sinew_core_get_info(const sinew_core* core, sinew_core_info* info);
SINEW_C_API sinew_status sinew_core_duration(const sinew_core* core, uint32_t animation, float* seconds);
/** -1 for a root. */
SINEW_C_API sinew_status sinew_core_parent(const sinew_core* core, uint32_t bone, int32_t* parent);

enum { SINEW_ALPHA_OPAQUE = 0, SINEW_ALPHA_MASK = 1, SINEW_ALPHA_BLEND = 2 };

/** The base colour of a material thread. Without a material it is white, and without an image that part is empty. */
typedef struct sinew_material {
    size_t size;
    int32_t id; /**< -1 for none. */
    int32_t two_sided;
    float diffuse[4]; /**< Its alpha is 1 in an opaque material. */
    int32_t alpha_mode;
    float alpha_cutoff;
    uint32_t uv_set;
    int32_t linear;         /**< Whether `diffuse` is linear, as in glTF, and not sRGB. */
    sinew_text image_path;  /**< If it is a file. */
    sinew_text image_bytes; /**< If it is embedded: a whole PNG, say. */
} sinew_material;

SINEW_C_API sinew_status sinew_core_material(const sinew_core* core, int32_t thread, uint32_t material_set,
                                             sinew_material* material);

/* ---- Mixers ---- */

/** A view of a model's or a crowd member's mixer. It lives as long as the model, or until the crowd is resized. */
typedef struct sinew_mixer sinew_mixer;

enum { SINEW_BLEND_MIX = 0, SINEW_BLEND_OVERRIDE = 1, SINEW_BLEND_ADDITIVE = 2, SINEW_BLEND_MODEL_SPACE = 3 };
enum { SINEW_EASE_LINEAR = 0, SINEW_EASE_SMOOTH = 1, SINEW_EASE_IN = 2, SINEW_EASE_OUT = 3 };
enum {
    SINEW_PLAY_NOTICES = 1,        /**< Reports its start, loops and end. */
    SINEW_PLAY_UNSYNCHRONIZED = 2, /**< For a cycle or a cross-fade. */
    SINEW_PLAY_AUTO_LOCK = 4,      /**< For an action. */
    SINEW_PLAY_ONCE = 8,           /**< For a cross-fade. */
    SINEW_PLAY_RESTART = 16,       /**< For a cross-fade. */
    SINEW_PLAY_EXCLUSIVE = 32      /**< For a cross-fade: all else fades out too, whatever its mask. */
};

typedef struct sinew_play {
    size_t size;
    float speed;
    int32_t blend;
    int32_t mask; /**< -1 for none. */
    int32_t easing;
    uint32_t flags;
    uint32_t reserved; /**< Must be 0. */
    /** Without it, `start_time` must be 0, and a cycle falls into step with those that are playing already. */
    int32_t has_start_time;
    float start_time; /**< Seconds into the clip. They wrap for a cycle, and are clamped for an action. */
} sinew_play;

/** Initialises a sinew_play. */
#define SINEW_PLAY_DEFAULTS                                                                                            \
    { sizeof(sinew_play), 1.0f, SINEW_BLEND_MIX, -1, SINEW_EASE_LINEAR, 0, 0, 0, 0.0f }

/* `play` may be null. */
SINEW_C_API sinew_status sinew_mixer_blend_cycle(sinew_mixer* mixer, uint32_t animation, float weight,
                                                 float fade_seconds, const sinew_play* play);
SINEW_C_API sinew_status sinew_mixer_clear_cycle(sinew_mixer* mixer, uint32_t animation, float fade_seconds);
SINEW_C_API sinew_status sinew_mixer_execute_action(sinew_mixer* mixer, uint32_t animation, float fade_in,
                                                    float fade_out, float weight, const sinew_play* play);
SINEW_C_API sinew_status sinew_mixer_stop_action(sinew_mixer* mixer, uint32_t animation, float fade_seconds);
SINEW_C_API sinew_status sinew_mixer_cross_fade(sinew_mixer* mixer, uint32_t animation, float fade_seconds,
                                                const sinew_play* play);
/** Fades out everything that plays with that mask; with -1, everything that has none. */
SINEW_C_API sinew_status sinew_mixer_fade_out_mask(sinew_mixer* mixer, int32_t mask, float fade_seconds);
SINEW_C_API sinew_status sinew_mixer_set_speed(sinew_mixer* mixer, float speed);
SINEW_C_API sinew_status sinew_mixer_set_clip_speed(sinew_mixer* mixer, uint32_t animation, float speed);
SINEW_C_API sinew_status sinew_mixer_set_phase(sinew_mixer* mixer, double phase);
SINEW_C_API sinew_status sinew_mixer_set_keep_phase(sinew_mixer* mixer, int32_t keep);
SINEW_C_API sinew_status sinew_mixer_is_playing(const sinew_mixer* mixer, uint32_t animation, int32_t* playing);

/**
 * Names a clip in one mixer, from the call that starts it until it has gone. After that, calls on it succeed and do
 * nothing. It holds across a snapshot, and is not destroyed. 0 names nothing.
 */
typedef uint64_t sinew_playback;

enum {
    SINEW_PLAYBACK_GONE = 0,
    SINEW_PLAYBACK_FADING_IN = 1,
    SINEW_PLAYBACK_STEADY = 2,
    SINEW_PLAYBACK_FADING_OUT = 3,
    SINEW_PLAYBACK_LOCKED = 4
};

/** Of a playback that has gone, all but `size` is 0. */
typedef struct sinew_playback_status {
    size_t size;
    int32_t state;
    uint32_t animation;
    float time;      /**< Seconds into the clip. */
    float remaining; /**< Seconds of the clip up to the end that it is heading for, or to the end of this loop. */
    /** Until it has ended, locked or faded out, at the present speeds. Infinite if it is paused, or a cycle that stays.
     */
    float seconds_to_end;
    float weight;
    float speed; /**< Its own, without the mixer's. */
    int32_t reserved;
} sinew_playback_status;

/** The clip's newest playback, for choice one that is not on its way out. 0 if the clip is not playing. */
SINEW_C_API sinew_status sinew_mixer_find_playback(const sinew_mixer* mixer, uint32_t animation,
                                                   sinew_playback* playback);
/** All that is playing. `count` gets their number, even if that is too many; null `playbacks` asks only for that. */
SINEW_C_API sinew_status sinew_mixer_playbacks(const sinew_mixer* mixer, sinew_playback* playbacks, size_t capacity,
                                               size_t* count);
SINEW_C_API sinew_status sinew_mixer_playback_status(const sinew_mixer* mixer, sinew_playback playback,
                                                     sinew_playback_status* status);
SINEW_C_API sinew_status sinew_mixer_seek_playback(sinew_mixer* mixer, sinew_playback playback, double seconds);
SINEW_C_API sinew_status sinew_mixer_set_playback_speed(sinew_mixer* mixer, sinew_playback playback, float speed);
SINEW_C_API sinew_status sinew_mixer_set_playback_weight(sinew_mixer* mixer, sinew_playback playback, float weight,
                                                         float fade_seconds);
SINEW_C_API sinew_status sinew_mixer_stop_playback(sinew_mixer* mixer, sinew_playback playback, float fade_seconds);

enum {
    SINEW_EVENT_MARKER = 0,
    SINEW_EVENT_START = 1,
    SINEW_EVENT_LOOP = 2,
    SINEW_EVENT_END = 3,
    SINEW_EVENT_MARKER_END = 4 /**< Only a marker that has a duration gives one. */
};

typedef struct sinew_event {
    sinew_text name;
    int32_t kind;
    uint32_t animation;
    float weight;
    float seconds;
    int32_t leading;
} sinew_event;

/** Those of the last advance. `count` gets their number, even if that is too many; null `events` asks only for that. */
SINEW_C_API sinew_status sinew_mixer_events(const sinew_mixer* mixer, sinew_event* events, size_t capacity,
                                            size_t* count);

/** What a sinew_event has no room for. */
typedef struct sinew_event_details {
    size_t size;
    sinew_text payload; /**< The marker's text for the game. */
    sinew_playback playback;
    float duration; /**< Seconds of the clip for which the marker is active; 0 for a moment. */
    int32_t reserved;
} sinew_event_details;

/** `event` is an index into the list of sinew_mixer_events(). Rising indices are quickest to read. */
SINEW_C_API sinew_status sinew_mixer_event_details(const sinew_mixer* mixer, size_t event,
                                                   sinew_event_details* details);

typedef struct sinew_marker {
    size_t size;
    sinew_text payload;
    float time; /**< Seconds from the clip's start. */
    float duration;
} sinew_marker;

/**
 * Gives 1 if a playback that can be seen, and has not been told to leave, is within the duration of a marker of that
 * name. `marker` may be null; otherwise it gets that marker, or an empty one.
 */
SINEW_C_API sinew_status sinew_mixer_find_active_marker(const sinew_mixer* mixer, const char* name, int32_t* active,
                                                        sinew_marker* marker);
/** Of the last advance, in the frame that the character had when it began. `yaw` is in radians. */
SINEW_C_API sinew_status sinew_mixer_root_motion(const sinew_mixer* mixer, float translation[3], float* yaw);

/* ---- Models: one character each ---- */

typedef struct sinew_model sinew_model;

/** `host` may be null, for the core's. */
SINEW_C_API sinew_status sinew_model_create(const sinew_core* core, const sinew_host* host, sinew_model** model);
SINEW_C_API void sinew_model_destroy(sinew_model* model);
SINEW_C_API sinew_status sinew_model_mixer(sinew_model* model, sinew_mixer** mixer);

/** Advances, and then poses. */
SINEW_C_API sinew_status sinew_model_update(sinew_model* model, float seconds);
SINEW_C_API sinew_status sinew_model_advance(sinew_model* model, float seconds);
SINEW_C_API sinew_status sinew_model_pose(sinew_model* model);

SINEW_C_API sinew_status sinew_model_set_attached(sinew_model* model, uint32_t mesh, int32_t attached);
SINEW_C_API sinew_status sinew_model_is_attached(const sinew_model* model, uint32_t mesh, int32_t* attached);
SINEW_C_API sinew_status sinew_model_set_lod_level(sinew_model* model, float level);
SINEW_C_API sinew_status sinew_model_set_material_set(sinew_model* model, uint32_t material_set);
SINEW_C_API sinew_status sinew_model_lod_level(const sinew_model* model, float* level);
SINEW_C_API sinew_status sinew_model_material_set(const sinew_model* model, uint32_t* material_set);

enum { SINEW_SKIN_LINEAR = 0, SINEW_SKIN_DUAL_QUATERNION = 1 };

/** Linear at first. */
SINEW_C_API sinew_status sinew_model_set_skinning_method(sinew_model* model, int32_t method);
/** With the default options. */
SINEW_C_API sinew_status sinew_model_set_cloth(sinew_model* model, int32_t enabled);

/** In model space, as last posed. */
SINEW_C_API sinew_status sinew_model_bone(const sinew_model* model, uint32_t bone, float matrix[12]);
SINEW_C_API sinew_status sinew_model_palette(const sinew_model* model, float* matrices, size_t float_count);
/** Around all that skinning would write. Without vertices, `low` is above `high`. */
SINEW_C_API sinew_status sinew_model_bounds(const sinew_model* model, float low[3], float high[3]);

enum { SINEW_OVERRIDE_ADD = 1, SINEW_OVERRIDE_MODEL_SPACE = 2 };

/** Each of the three parts may be null, to leave it as animated. */
SINEW_C_API sinew_status sinew_model_override_bone(sinew_model* model, uint32_t bone, const float translation[3],
                                                   const float rotation[4], const float scale[3], uint32_t flags,
                                                   float weight, float seconds);
SINEW_C_API sinew_status sinew_model_clear_override(sinew_model* model, uint32_t bone, float seconds);
/**
 * Two-bone IK of `limb`, which is three bones, in model space. `pole` may be null. Here and in the next two, weight 0
 * clears the goals that end in the last bone.
 */
SINEW_C_API sinew_status sinew_model_reach(sinew_model* model, const uint32_t limb[3], const float target[3],
                                           const float pole[3], float weight);
/**
 * The same in the space of the bone `relative_to`, after the goals that move that bone; -1 is model space. `rotation`
 * is for the limb's last bone, and may be null.
 */
SINEW_C_API sinew_status sinew_model_reach_relative(sinew_model* model, const uint32_t limb[3], int32_t relative_to,
                                                    const float target[3], const float pole[3], const float rotation[4],
                                                    float weight);
/**
 * Bends a chain of 1 to 64 bones, parents first, until the point `tip` in the last one's space is at the target, which
 * is in the space of the bone `relative_to`, or with -1 in model space. `limits` has, for each bone, the radians by
 * which it may leave its animation. Null `limits` sets none, and null `tip` is the last bone's origin.
 */
SINEW_C_API sinew_status sinew_model_reach_chain(sinew_model* model, const uint32_t* bones, const float* limits,
                                                 size_t count, int32_t relative_to, const float target[3],
                                                 const float tip[3], float weight);

SINEW_C_API sinew_status sinew_model_blend_morph(sinew_model* model, uint32_t morph, float weight, float fade_seconds);
/** One for each morph, as last posed. */
SINEW_C_API sinew_status sinew_model_morph_weights(const sinew_model* model, float* weights, size_t count);

/** `written` gets the size, even if that is too much; null `bytes` asks only for that. */
SINEW_C_API sinew_status sinew_model_save_snapshot(const sinew_model* model, void* bytes, size_t capacity,
                                                   size_t* written);
SINEW_C_API sinew_status sinew_model_restore_snapshot(sinew_model* model, const void* bytes, size_t size);

/* ---- Skinning on the CPU ---- */

/** One attribute in your vertex buffer. Null `data` skips it. */
typedef struct sinew_stream {
    void* data;
    size_t stride; /**< Bytes from one vertex to the next; from the attribute's size to 16 MiB. */
    size_t count;  /**< Vertices that there is room for. */
} sinew_stream;

/** For sinew_targets::flags. */
enum {
    /** Leaves normals and tangents at any length, for a shader that normalises. Packed ones are always normalised. */
    SINEW_RAW_NORMALS = 1
};

/**
 * How normals and tangents are stored. The packed formats are signed normalised integers x, y, z and w, where w is 0
 * for a normal and the handedness for a tangent.
 */
enum {
    SINEW_DIRECTIONS_FLOAT = 0,   /**< Three floats for a normal, and four for a tangent. */
    SINEW_DIRECTIONS_SNORM16 = 1, /**< Four int16_t. */
    SINEW_DIRECTIONS_SNORM10 = 2  /**< 10:10:10:2, in a uint32_t with x in its lowest bits. */
};

typedef struct sinew_targets {
    size_t size;
    sinew_stream positions; /**< Three floats. */
    sinew_stream normals;   /**< Of unit length, unless `flags` has SINEW_RAW_NORMALS. */
    sinew_stream tangents;
    uint32_t flags;
    int32_t direction_format; /**< One of SINEW_DIRECTIONS_*. */
} sinew_targets;

/** The layout of a model's or a crowd member's attached meshes. It lives as long as the model or the crowd. */
typedef struct sinew_physique sinew_physique;

/** One draw call. */
typedef struct sinew_part {
    size_t first_vertex;
    size_t vertex_count;
    size_t first_index;
    size_t index_count;
    uint32_t mesh;
    int32_t material_thread;
} sinew_part;

SINEW_C_API sinew_status sinew_model_physique(const sinew_model* model, const sinew_physique** physique);
SINEW_C_API sinew_status sinew_physique_counts(const sinew_physique* physique, size_t* vertices, size_t* indices);
/** One for each draw. `count` gets their number, even if that is too many; null `parts` asks only for that. */
SINEW_C_API sinew_status sinew_physique_parts(const sinew_physique* physique, sinew_part* parts, size_t capacity,
                                              size_t* count);
/**
 * For each part, 1 if a whole palette turns it inside out, so that its triangles' fronts are their clockwise sides,
 * and otherwise 0.
 */
SINEW_C_API sinew_status sinew_physique_mirrored_parts(const sinew_physique* physique, const float* palette,
                                                       size_t palette_floats, int32_t* mirrored, size_t capacity);
/** The same for the model's own parts, as last posed. */
SINEW_C_API sinew_status sinew_model_mirrored_parts(const sinew_model* model, int32_t* mirrored, size_t capacity);
SINEW_C_API sinew_status sinew_physique_write_indices(const sinew_physique* physique, uint32_t* indices, size_t count);
/** The same with every front counter-clockwise, even where a whole palette mirrors only some of a part's triangles. */
SINEW_C_API sinew_status sinew_physique_write_posed_indices(const sinew_physique* physique, const float* palette,
                                                            size_t palette_floats, uint32_t* indices, size_t count);
/** Zeros where a submesh lacks that set. */
SINEW_C_API sinew_status sinew_physique_write_uvs(const sinew_physique* physique, const sinew_stream* uvs, size_t set);
SINEW_C_API sinew_status sinew_physique_write_colors(const sinew_physique* physique, const sinew_stream* colors);
SINEW_C_API sinew_status sinew_model_skin(const sinew_model* model, const sinew_targets* targets);

/* ---- Crowds ---- */

typedef struct sinew_crowd sinew_crowd;

/** Your memory for all the members' poses, one after another. */
typedef struct sinew_poses {
    size_t size;
    float* palettes;
    size_t palette_floats; /**< At least members * palette_size * 12. */
    float* morph_weights;  /**< Posing writes them for you to change. Morphs play even if it is null. */
    size_t morph_floats;
} sinew_poses;

/** `host` may be null, for the core's. */
SINEW_C_API sinew_status sinew_crowd_create(const sinew_core* core, size_t members, const sinew_host* host,
                                            sinew_crowd** crowd);
SINEW_C_API void sinew_crowd_destroy(sinew_crowd* crowd);
SINEW_C_API sinew_status sinew_crowd_resize(sinew_crowd* crowd, size_t members);
SINEW_C_API sinew_status sinew_crowd_mixer(sinew_crowd* crowd, size_t member, sinew_mixer** mixer);
SINEW_C_API sinew_status sinew_crowd_physique(const sinew_crowd* crowd, const sinew_physique** physique);
SINEW_C_API sinew_status sinew_crowd_set_attached(sinew_crowd* crowd, uint32_t mesh, int32_t attached);
SINEW_C_API sinew_status sinew_crowd_set_lod_level(sinew_crowd* crowd, float level);
SINEW_C_API sinew_status sinew_crowd_set_skinning_method(sinew_crowd* crowd, int32_t method);
SINEW_C_API sinew_status sinew_crowd_advance(sinew_crowd* crowd, float seconds);
SINEW_C_API sinew_status sinew_crowd_pose(sinew_crowd* crowd, const sinew_poses* poses);
SINEW_C_API sinew_status sinew_crowd_skin(sinew_crowd* crowd, const sinew_poses* poses, const sinew_targets* targets);
/** Advances and poses, and unless `targets` is null skins too. */
SINEW_C_API sinew_status sinew_crowd_update(sinew_crowd* crowd, float seconds, const sinew_poses* poses,
                                            const sinew_targets* targets);
SINEW_C_API sinew_status sinew_crowd_save_snapshot(const sinew_crowd* crowd, size_t member, void* bytes,
                                                   size_t capacity, size_t* written);
SINEW_C_API sinew_status sinew_crowd_restore_snapshot(sinew_crowd* crowd, size_t member, const void* bytes,
                                                      size_t size);

/* ---- Skinning on the GPU ---- */

typedef struct sinew_hardware sinew_hardware;

/* Qt defines this as nothing. */
#pragma push_macro("slots")
#undef slots

/** Byte offsets into one vertex, or -1 to leave an attribute out. All are floats. */
typedef struct sinew_vertex_layout {
    size_t size;
    size_t stride;
    int32_t position; /**< Three. */
    int32_t normal;   /**< Three. */
    int32_t tangent;  /**< Four. */
    int32_t weights;  /**< Four. */
    int32_t slots;    /**< Four. */
    int32_t color;    /**< Four. */
    int32_t uvs[2];   /**< Two for each set. */
} sinew_vertex_layout;
#pragma pop_macro("slots")

/** Initialises a sinew_vertex_layout, without attributes. */
#define SINEW_VERTEX_LAYOUT_DEFAULTS                                                                                   \
    {                                                                                                                  \
        sizeof(sinew_vertex_layout), 0, -1, -1, -1, -1, -1, -1, {                                                      \
            -1, -1                                                                                                     \
        }                                                                                                              \
    }

/** One draw call, at full detail. */
typedef struct sinew_batch {
    sinew_part part;
    size_t bone_count;
    int32_t needs_cpu; /**< Cloth, which a shader can only skin as if it were stiff. */
    int32_t stretched; /**< The model has non-uniform scale, so normals need the inverse transpose. */
} sinew_batch;

/** The most in one batch; 0 is no limit. */
typedef struct sinew_hardware_options {
    size_t size;
    size_t max_bones;
    size_t max_vertices;
} sinew_hardware_options;

/** With four influences a vertex. It uses the core's allocator. `options` may be null. */
SINEW_C_API sinew_status sinew_hardware_create(const sinew_core* core, const sinew_hardware_options* options,
                                               sinew_hardware** hardware);
SINEW_C_API void sinew_hardware_destroy(sinew_hardware* hardware);
SINEW_C_API sinew_status sinew_hardware_counts(const sinew_hardware* hardware, size_t* vertices, size_t* indices);
/** One for each draw. `count` gets their number, even if that is too many; null `batches` asks only for that. */
SINEW_C_API sinew_status sinew_hardware_batches(const sinew_hardware* hardware, sinew_batch* batches, size_t capacity,
                                                size_t* count);
SINEW_C_API sinew_status sinew_hardware_write_vertices(const sinew_hardware* hardware, void* vertices, size_t bytes,
                                                       const sinew_vertex_layout* layout);
/** They count from the start of the vertex buffer. */
SINEW_C_API sinew_status sinew_hardware_write_indices(const sinew_hardware* hardware, uint32_t* indices, size_t count);
/** The same with every front counter-clockwise, even where a whole palette mirrors only some of a batch's triangles. */
SINEW_C_API sinew_status sinew_hardware_write_posed_indices(const sinew_hardware* hardware, const float* palette,
                                                            size_t palette_floats, uint32_t* indices, size_t count);
/** A batch's matrices, out of a model's or a member's whole palette. */
SINEW_C_API sinew_status sinew_hardware_write_palette(const sinew_hardware* hardware, size_t batch,
                                                      const float* palette, size_t palette_floats, float* out,
                                                      size_t out_floats);
/** The same as 24 floats a bone, for a shader that defines SINEW_SCALED_DUAL_QUATERNIONS. */
SINEW_C_API sinew_status sinew_hardware_write_dual_quaternions(const sinew_hardware* hardware, size_t batch,
                                                               const float* palette, size_t palette_floats, float* out,
                                                               size_t out_floats);
/** The morphs that move a batch, ascending. They are listed as sinew_mixer_events() lists its events. */
SINEW_C_API sinew_status sinew_hardware_morphs(const sinew_hardware* hardware, size_t batch, uint32_t* morphs,
                                               size_t capacity, size_t* count);
/**
 * One morph's offsets at weight 1, for each of a batch's vertices. Here a tangent too is three floats, and `flags` and
 * `direction_format` must be 0.
 */
SINEW_C_API sinew_status sinew_hardware_write_morph(const sinew_hardware* hardware, size_t batch, uint32_t morph,
                                                    const sinew_targets* offsets);
/** Gives 1 if a whole palette turns the batch inside out, so that its triangles' fronts are their clockwise sides. */
SINEW_C_API sinew_status sinew_hardware_is_mirrored(const sinew_hardware* hardware, size_t batch, const float* palette,
                                                    size_t palette_floats, int32_t* mirrored);
/** Skinning functions to go before your vertex shader's own code. */
SINEW_C_API const char* sinew_glsl_skinning(void);
SINEW_C_API const char* sinew_hlsl_skinning(void);

/* NOLINTEND(readability-identifier-naming) */

#ifdef __cplusplus
}
#endif

#endif
