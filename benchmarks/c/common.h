/* Shared by the programs of the three larger games: dice, `name=value` rules, and the tally printed as JSON. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static uint64_t rng_state = 0x1234567;
/* SplitMix64. */
static inline uint64_t next_random(void) {
    uint64_t bits = (rng_state += 0x9e3779b97f4a7c15ULL);
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9ULL;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebULL;
    return bits ^ (bits >> 31);
}

static inline int random_below(int limit) {
    return (int)(((next_random() >> 32) * (uint64_t)limit) >> 32);
}

static inline int chance(double probability) {
    return (next_random() >> 11) * 0x1p-53 < probability;
}

static int argument_count;
static char **arguments, argument_used[64];

static const char *text_argument(const char *name, const char *fallback) {
    size_t length = strlen(name);
    for (int i = 1; i < argument_count; i++) {
        if (!strncmp(arguments[i], name, length) && arguments[i][length] == '=') {
            argument_used[i] = 1;
            return arguments[i] + length + 1;
        }
    }
    return fallback;
}

static double number_argument(const char *name, double fallback) {
    const char *value = text_argument(name, 0);
    return !value ? fallback : !strcmp(value, "true") ? 1 : !strcmp(value, "false") ? 0 : atof(value);
}

static int choice_argument(const char *name, const char **options) {
    const char *value = text_argument(name, options[0]);
    for (int i = 0; options[i]; i++) {
        if (!strcmp(value, options[i])) {
            return i;
        }
    }
    fprintf(stderr, "bad %s\n", name);
    exit(2);
}

#define CHOICE(name, ...) choice_argument(name, (const char *[]){__VA_ARGS__, 0})

static long count[16];      /* one game's counters; count[0] is its length */
static double win_share[8]; /* one game's win shares; all 0 if unfinished */

static void play_and_report(void (*play)(void), int players, const char **names) {
    long games = number_argument("games", 100000);
    rng_state = (uint64_t)number_argument("seed", 1) * 0xd1342543de82ef95ULL;
    for (int i = 1; i < argument_count; i++) {
        if (!argument_used[i]) {
            fprintf(stderr, "unknown %s\n", arguments[i]);
            exit(2);
        }
    }
    double sum[16] = {0};
    double sum_of_squares[16] = {0};
    double wins[8] = {0};
    double finished = 0;
    clock_t start = clock();
    for (long game = 0; game < games; game++) {
        memset(count, 0, sizeof count);
        memset(win_share, 0, sizeof win_share);
        play();
        for (int i = 0; names[i]; i++) {
            sum[i] += count[i];
            sum_of_squares[i] += (double)count[i] * count[i];
        }
        for (int seat = 0; seat < players; seat++) {
            wins[seat] += win_share[seat];
            finished += win_share[seat];
        }
    }
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    printf("{\"games\":%ld,\"seconds\":%.4f,\"unfinished\":%.0f,\"win\":[", games, seconds, fabs(games - finished));
    for (int seat = 0; seat < players; seat++) {
        printf("%s%.6f", seat ? "," : "", wins[seat] / games);
    }
    printf("],\"measures\":{");
    for (int i = 0; names[i]; i++) {
        double mean = sum[i] / games;
        printf("%s\"%s\":{\"mean\":%.6f,\"sd\":%.6f}", i ? "," : "", names[i], mean,
               sqrt(fmax(0, sum_of_squares[i] / games - mean * mean)));
    }
    puts("}}");
}
