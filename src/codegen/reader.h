#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Reading the game's own fields from a pack. Nothing is allocated or copied.
 *
 *     game_pack pack;
 *     if (game_open(&pack, bytes, size) && game_get_armor(game_type(&pack, GAME_TYPE_CAPTAIN), &armor)) ...
 *
 * Each game_get_ function returns false where the field has no value. A colour is 0xRRGGBB. */

enum { GAME__NAME, GAME__TEXT, GAME__TYPE, GAME__TOLD, GAME__TDAT, GAME__STAT, GAME__SOLD, GAME__SDAT,
       GAME__PART, GAME__PDAT, GAME__DATA, GAME__VALS, GAME__SECTIONS };

/* A pack. The bytes that it was opened from must outlive it. */
typedef struct {
    struct { const unsigned char *start; uint32_t count, stride; } sections[GAME__SECTIONS];
} game_pack;

/* The fields of one type, status or part. */
typedef struct { const game_pack *pack; uint64_t first, count; } game_data;

/* UTF-8 inside the pack, with no zero after it. */
typedef struct { const char *start; size_t length; } game_text;

static inline uint64_t game__number(const unsigned char *at, int size) {
    uint64_t number = 0;
    while (size-- > 0) number = number << 8 | at[size];
    return number;
}

/* Anything out of range reads as zero, so no pack can lead a read astray. */
static inline uint64_t game__read(const game_pack *pack, int section, uint64_t index, int offset, int size) {
    uint32_t stride = pack->sections[section].stride;
    if (index >= pack->sections[section].count || (uint32_t)(offset + size) > stride) return 0;
    return game__number(pack->sections[section].start + index * stride + offset, size);
}

/* Returns false for bytes that are foreign, cut short, corrupt or too new. */
static inline bool game_open(game_pack *pack, const void *bytes, size_t size) {
    static const char known[] = "NAMETEXTTYPETOLDTDATSTATSOLDSDATPARTPDATDATAVALS" /* and those that are not read: */
                                "STANROTALIQUMESHHIDEGEOMPNTSTRISPLNSEFCT";
    const unsigned char *start = (const unsigned char *)bytes;
    uint32_t table[256], checksum = 0xFFFFFFFFu;
    size_t at, section;
    memset(pack, 0, sizeof *pack);
    if (size < 28 || memcmp(start, "BODYPACK", 8) != 0 || game__number(start + 12, 4) != size) return false;
    for (at = 0; at < 256; at++) {
        int bit;
        table[at] = (uint32_t)at;
        for (bit = 0; bit < 8; bit++) table[at] = table[at] >> 1 ^ (table[at] & 1 ? 0xEDB88320u : 0);
    }
    for (at = 12; at < size; at++) checksum = checksum >> 8 ^ table[(checksum ^ start[at]) & 0xFF];
    if (~checksum != (uint32_t)game__number(start + 8, 4) || game__number(start + 20, 4) > 1) return false;
    if (game__number(start + 24, 4) > (size - 28) / 16) return false;
    for (at = 0; at < game__number(start + 24, 4); at++) {
        const unsigned char *entry = start + 28 + 16 * at;
        uint64_t offset = game__number(entry + 4, 4), count = game__number(entry + 8, 4), stride = game__number(entry + 12, 4);
        if (stride == 0 || offset + count * stride > size) return false;
        for (section = 0; known[4 * section] != 0 && memcmp(entry, known + 4 * section, 4) != 0;) section++;
        if (known[4 * section] == 0 && (entry[0] < 'a' || entry[0] > 'z')) return false;
        if (section < GAME__SECTIONS) {
            pack->sections[section].start = start + offset;
            pack->sections[section].count = (uint32_t)count;
            pack->sections[section].stride = (uint32_t)stride;
        }
    }
    return true;
}

static inline uint64_t game__search(const game_pack *pack, int section, uint64_t id) {
    uint64_t low = 0, high = pack->sections[section].count;
    while (low < high) {
        uint64_t middle = (low + high) / 2, found = game__read(pack, section, middle, 0, 8);
        if (found == id) return middle;
        if (found < id) low = middle + 1; else high = middle;
    }
    return UINT64_MAX;
}

/* Old names are in the section after. */
static inline uint64_t game__find(const game_pack *pack, int section, uint64_t id) {
    uint64_t index = game__search(pack, section, id), old = game__search(pack, section + 1, id);
    return index != UINT64_MAX || old == UINT64_MAX ? index : game__read(pack, section + 1, old, 12, 4);
}

static inline game_data game__data(const game_pack *pack, int section, uint64_t index) {
    game_data data;
    data.pack = pack;
    data.first = game__read(pack, section, index, 0, 4);
    data.count = game__read(pack, section, index, 4, 4);
    return data;
}

static inline uint64_t game__id(const game_pack *pack, uint64_t name) {
    return game__read(pack, GAME__NAME, name, 0, 8);
}

/* An id that the pack does not have gives data with no fields. */
static inline game_data game_type(const game_pack *pack, uint64_t type) {
    return game__data(pack, GAME__TDAT, game__find(pack, GAME__TYPE, type));
}

static inline game_data game_status(const game_pack *pack, uint64_t status) {
    return game__data(pack, GAME__SDAT, game__find(pack, GAME__STAT, status));
}

static inline game_data game_part(const game_pack *pack, uint64_t type, uint64_t part) {
    uint64_t owner = game__find(pack, GAME__TYPE, type), at = game__read(pack, GAME__TYPE, owner, 48, 4);
    uint64_t end = at + game__read(pack, GAME__TYPE, owner, 52, 4);
    for (; at < end && at < pack->sections[GAME__PART].count; at++) {
        if (game__id(pack, game__read(pack, GAME__PART, at, 0, 4)) == part) return game__data(pack, GAME__PDAT, at);
    }
    return game__data(pack, GAME__PDAT, UINT64_MAX);
}

static inline uint64_t game__field(game_data data, uint64_t field) {
    uint64_t at;
    for (at = data.first; at < data.first + data.count && at < data.pack->sections[GAME__DATA].count; at++) {
        if (game__id(data.pack, game__read(data.pack, GAME__DATA, at, 0, 4)) == field) return at;
    }
    return UINT64_MAX;
}

static inline size_t game__count(game_data data, uint64_t field) {
    return (size_t)game__read(data.pack, GAME__DATA, game__field(data, field), 12, 4);
}

static inline bool game__value(game_data data, uint64_t field, bool is_list, uint32_t kind, size_t index, uint64_t *bits) {
    uint64_t datum = game__field(data, field), value = game__read(data.pack, GAME__DATA, datum, 8, 4) + index;
    *bits = game__read(data.pack, GAME__VALS, value, 4, 8);
    return index < game__read(data.pack, GAME__DATA, datum, 12, 4)
        && is_list == (game__read(data.pack, GAME__DATA, datum, 4, 4) != 0)
        && kind == game__read(data.pack, GAME__VALS, value, 0, 4);
}

static inline float game__float(uint64_t bits) {
    uint32_t low = (uint32_t)bits;
    float number;
    memcpy(&number, &low, sizeof number);
    return number;
}

static inline game_text game__text(const game_pack *pack, uint64_t name) {
    uint64_t first = game__read(pack, GAME__NAME, name, 8, 4), length = game__read(pack, GAME__NAME, name, 12, 4);
    game_text text = { "", 0 };
    if (length > 0 && first + length <= pack->sections[GAME__TEXT].count) {
        text.start = (const char *)pack->sections[GAME__TEXT].start + first;
        text.length = (size_t)length;
    }
    return text;
}
