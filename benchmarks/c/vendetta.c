/* The game `vendetta` under the `random` policy, in plain C. Arguments are `games=N`, `seed=N` and `rule=value`. */
#include "common.h"

enum { LENGTH, TURNS, CAPTURES, OUTNUMBERED, SPINS, SHOT, BOSS_RESETS, RECALLED, OVERSHOOTS, PASSES };
enum { BANISHED = -1 };

static int players, henchmen, sectors, stack_limit, gang_limit, block_size, blocks_bar_passing, captives_move,
    doubles_again, split_dice, gunmen, gang_follows_boss, boss_exact, henchman_exact, recall_one, max_rounds;

static int ring, pieces, winner;
static char field_kind[256];
static int door[6], step[6][13]; /* piece 0 is the boss; step 0 is HQ */
static unsigned char gang_pieces_on[256][8], pieces_on[256], gangs_on[256], holder[256];

static inline int field_at(int seat, int own_step) {
    int field = door[seat] + own_step - 1;
    return field >= ring ? field - ring : field;
}

static inline void lift(int seat, int piece, int to) {
    if (step[seat][piece] > 0) {
        int field = field_at(seat, step[seat][piece]);
        pieces_on[field]--;
        if (!--gang_pieces_on[field][seat]) {
            gangs_on[field]--;
        }
    }
    step[seat][piece] = to;
}

static inline int is_closed(int seat, int field) {
    if (pieces_on[field] - gang_pieces_on[field][seat] < block_size) {
        return 0;
    }
    for (int other = 0; other < players; other++) {
        if (other != seat && gang_pieces_on[field][other] >= block_size) {
            return 1;
        }
    }
    return 0;
}

/* The step reached, 0 for home, or -1 if the move is not allowed. */
static inline int end_of_move(int seat, int piece, int distance) {
    int from = step[seat][piece];
    int to_step = from + distance;
    int home = to_step == ring + 1 || (to_step > ring && !(piece ? henchman_exact : boss_exact));
    if (blocks_bar_passing) {
        for (int crossed = from + 1; crossed < to_step && !(home && crossed > ring); crossed++) {
            if (is_closed(seat, field_at(seat, crossed > ring ? crossed - ring : crossed))) {
                return -1;
            }
        }
    }
    if (home) {
        return 0;
    }
    if (to_step > ring) {
        to_step -= ring;
    }
    int field = field_at(seat, to_step);
    return pieces_on[field] >= stack_limit || (!gang_pieces_on[field][seat] && gangs_on[field] >= gang_limit) ||
                   is_closed(seat, field)
               ? -1
               : to_step;
}

static void banish(int seat, int piece, int cause) {
    if (piece) {
        lift(seat, piece, BANISHED);
        count[cause]++;
        return;
    }
    lift(seat, 0, 0);
    count[BOSS_RESETS]++;
    if (gang_follows_boss) {
        for (int henchman = 1; henchman < pieces; henchman++) {
            if (step[seat][henchman] > 0) {
                lift(seat, henchman, 0);
            }
        }
    }
}

/* Henchmen first, the boss last. */
static void clear_gang(int seat, int field, int cause) {
    for (int piece = pieces - 1; piece >= 0; piece--) {
        if (step[seat][piece] > 0 && field_at(seat, step[seat][piece]) == field) {
            banish(seat, piece, cause);
        }
    }
}

static void spin(void) {
    count[SPINS]++;
    for (int gunman = 0, wheel = random_below(ring); gunman < gunmen; gunman++) {
        int field = (wheel + gunman * ring / gunmen) % ring;
        if (!pieces_on[field] || field_kind[field] == 'S') {
            continue;
        }
        if (field_kind[field] == 'D') {
            for (int gang = 0; gang < players; gang++) {
                if (gang_pieces_on[field][gang]) {
                    clear_gang(gang, field, SHOT);
                }
            }
            continue;
        }
        int victim = random_below(pieces_on[field]);
        int gang = 0;
        while (victim >= gang_pieces_on[field][gang]) {
            victim -= gang_pieces_on[field][gang++];
        }
        for (int piece = 0;; piece++) {
            if (step[gang][piece] > 0 && field_at(gang, step[gang][piece]) == field && !victim--) {
                banish(gang, piece, SHOT);
                break;
            }
        }
    }
}

static void move(int seat, int piece, int to_step) {
    if (!piece && to_step && to_step < step[seat][0]) {
        count[OVERSHOOTS]++;
    }
    lift(seat, piece, to_step);
    if (!to_step) {
        if (!piece) {
            winner = seat;
            return;
        }
        for (int henchman = 1; henchman < pieces; henchman++) {
            if (step[seat][henchman] == BANISHED) {
                step[seat][henchman] = 0;
                count[RECALLED]++;
                if (recall_one) {
                    break;
                }
            }
        }
        return;
    }
    int field = field_at(seat, to_step);
    pieces_on[field]++;
    if (!gang_pieces_on[field][seat]++) {
        gangs_on[field]++;
    }
    if (gangs_on[field] > 1) {
        int most = 0;
        for (int other = 0; other < players; other++) {
            if (gang_pieces_on[field][other] > most) {
                most = gang_pieces_on[field][other];
            }
        }
        for (int other = 0; other < players; other++) {
            if (gang_pieces_on[field][other] && gang_pieces_on[field][other] < most) {
                clear_gang(other, field, OUTNUMBERED);
            }
        }
        if (gang_pieces_on[field][seat] && gangs_on[field] > 1) {
            count[CAPTURES]++;
        }
    }
    if (gang_pieces_on[field][seat]) {
        holder[field] = seat;
    }
    if (field_kind[field] == 'F') {
        spin();
    }
}

/* Picks and makes one move; returns the index of the distance used, or -1. */
static int choose_and_move(int seat, const int *distance, int distances, int *moved) {
    int move_piece[40];
    int move_distance[40];
    int move_end[40];
    int moves = 0;
    uint64_t seen[5] = {0};
    for (int piece = 0; piece < pieces; piece++) {
        int from = step[seat][piece];
        if (from == BANISHED || piece == *moved) {
            continue;
        }
        if (piece) {
            if (seen[from >> 6] >> (from & 63) & 1) {
                continue;
            }
            seen[from >> 6] |= 1ULL << (from & 63);
        }
        if (from && !captives_move) {
            int field = field_at(seat, from);
            if (holder[field] != seat && gang_pieces_on[field][holder[field]]) {
                continue;
            }
        }
        for (int option = 0; option < distances; option++) {
            int to_step = end_of_move(seat, piece, distance[option]);
            if (to_step >= 0) {
                move_piece[moves] = piece;
                move_distance[moves] = option;
                move_end[moves++] = to_step;
            }
        }
    }
    if (!moves) {
        return -1;
    }
    int chosen = random_below(moves);
    *moved = move_piece[chosen];
    move(seat, *moved, move_end[chosen]);
    return move_distance[chosen];
}

static void play(void) {
    memset(step, 0, sizeof step);
    memset(gang_pieces_on, 0, ring * 8);
    memset(pieces_on, 0, ring);
    memset(gangs_on, 0, ring);
    winner = -1;
    for (int round = 1; round <= max_rounds; round++) {
        count[LENGTH] = round;
        for (int seat = 0; seat < players; seat++) {
            int first_die;
            int second_die;
            do {
                first_die = 1 + random_below(6);
                second_die = 1 + random_below(6);
                count[TURNS]++;
                int moved = -1;
                int used = choose_and_move(seat, (int[]){first_die + second_die, first_die, second_die},
                                           !split_dice               ? 1
                                           : first_die == second_die ? 2
                                                                     : 3,
                                           &moved);
                if (used < 0) {
                    count[PASSES]++;
                }
                if (used > 0 && winner < 0) {
                    choose_and_move(seat, used == 1 ? &second_die : &first_die, 1, &moved);
                }
                if (winner >= 0) {
                    win_share[winner] = 1;
                    return;
                }
            } while (first_die == second_die && doubles_again);
        }
    }
}

int main(int argc, char **argv) {
    argument_count = argc;
    arguments = argv;
#define READ_RULE(name, value) name = number_argument(#name, value)
    READ_RULE(players, 4);
    READ_RULE(henchmen, 8);
    READ_RULE(sectors, 4);
    READ_RULE(stack_limit, 3);
    READ_RULE(gang_limit, 2);
    READ_RULE(block_size, 2);
    READ_RULE(blocks_bar_passing, 0);
    READ_RULE(captives_move, 0);
    READ_RULE(doubles_again, 1);
    READ_RULE(split_dice, 1);
    READ_RULE(gunmen, 4);
    READ_RULE(gang_follows_boss, 1);
    READ_RULE(boss_exact, 1);
    READ_RULE(henchman_exact, 0);
    READ_RULE(max_rounds, 1000);
    recall_one = CHOICE("recall", "all", "one");
    const char *sector = text_argument("sector", "S..F.D..F..D");
    int sector_size = strlen(sector);
    ring = sector_size * sectors;
    pieces = henchmen + 1;
    for (int field = 0; field < ring; field++) {
        field_kind[field] = sector[field % sector_size];
    }
    for (int seat = 0; seat < players; seat++) {
        door[seat] = seat * sectors / players * sector_size;
    }
    play_and_report(play, players,
                    (const char *[]){"length", "turns", "captures", "outnumbered", "spins", "shot", "boss_resets",
                                     "recalled", "overshoots", "passes", 0});
}
