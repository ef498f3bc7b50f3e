/* The yardstick for speed: two-player Pig to 100, both holding at 20, in plain C.
   Build with `gcc -O3 -march=native pig.c`; it prints games a second and the first seat's win share. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static uint64_t rng_state = 1;

static inline int die(void) {
    uint64_t bits = (rng_state += 0x9e3779b97f4a7c15ULL);
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9ULL;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebULL;
    return 1 + (int)((((bits ^ (bits >> 31)) >> 32) * 6) >> 32);
}

int main(int argc, char **argv) {
    long games = argc > 1 ? atol(argv[1]) : 3000000;
    long first_wins = 0;
    clock_t start = clock();
    for (long game = 0; game < games; game++) {
        int score[2] = {0, 0};
        int seat = 0;
        for (;; seat ^= 1) {
            int points = 0;
            int roll;
            while (points < 20 && score[seat] + points < 100) {
                roll = die();
                if (roll == 1) {
                    points = 0;
                    break;
                }
                points += roll;
            }
            score[seat] += points;
            if (score[seat] >= 100) {
                break;
            }
        }
        first_wins += seat == 0;
    }
    printf("%.0f %.5f\n", games / ((double)(clock() - start) / CLOCKS_PER_SEC), (double)first_wins / games);
}
