/* The game `train` under the `random` policy, in plain C. Arguments are `games=N`, `seed=N` and `rule=value`. */
#include "common.h"

enum {
    LENGTH,
    ROBBERIES,
    POLICE_ARRESTS,
    GUARD_ARRESTS,
    SIT_OUTS,
    SIT_OUT_RELEASES,
    BRIBE_RELEASES,
    LOCKPICK_RELEASES,
    AMNESTY_RELEASES,
    BRIBES_PAID,
    LOCKPICK_PAID,
    REWARDS,
    RECRUITS
};
enum { HIGHEST, SECOND_PRICE, ALL_PAY, FIXED, NONE };
enum { BEFORE_BRIBE, BEFORE_SIT_OUT, AFTER_BRIBE };
enum { ARREST, LONE_BANDIT, ALWAYS };
enum { ARMOUR_FIRST, GUARD_FIRST, TOGETHER };

static int players, places, bandits, bandits_max, days, start_cash, trains_min, trains_max, cargo_min, cargo_max,
    gold_value, defence_order, reward_percent, reward_when, reward_split, sit_out, bribe_rule, bribe_price, amnesty,
    lockpick_timing;
static double gold_chance, armoured_chance, guarded_chance, lockpick_chance, recruit_chance;

static int cash[8], gold[8], gang[8], jailed[8], cell[8][8]; /* cell[seat]: days jailed, oldest first */
static int sits_out[8], sheriff_offer[8], lockpick_offer[8], recruit_offer[8];

static void release(int seat, int prisoner) {
    for (jailed[seat]--; prisoner < jailed[seat]; prisoner++) {
        cell[seat][prisoner] = cell[seat][prisoner + 1];
    }
}

static int empty_cell(int day) {
    int freed = 0;
    for (int seat = 0; seat < players; seat++) {
        for (int prisoner = jailed[seat] - 1; prisoner >= 0; prisoner--) {
            if (cell[seat][prisoner] == day) {
                release(seat, prisoner);
                freed++;
            }
        }
    }
    return freed;
}

static int random_offer(int seat) {
    return cash[seat] > 0 && random_below(2) ? 1 + random_below(cash[seat] < 20 ? cash[seat] : 20) : 0;
}

/* Strikes out the offers that do not stand, and gives the highest of the rest. */
static int highest_standing(int *offers, int least) {
    int highest = 0;
    for (int seat = 0; seat < players; seat++) {
        if (!jailed[seat] || offers[seat] > cash[seat] || offers[seat] < least) {
            offers[seat] = 0;
        }
        if (offers[seat] > highest) {
            highest = offers[seat];
        }
    }
    return highest;
}

static void lockpick(void) {
    int highest = highest_standing(lockpick_offer, 1);
    int paid_cells[64];
    int paid_count = 0;
    if (!highest) {
        return;
    }
    for (int seat = 0; seat < players; seat++) {
        if (lockpick_offer[seat] == highest) {
            for (int i = 0; i < jailed[seat] && cash[seat] >= highest; i++) {
                if (!i || cell[seat][i] != cell[seat][i - 1]) {
                    cash[seat] -= highest;
                    count[LOCKPICK_PAID] += highest;
                    paid_cells[paid_count++] = cell[seat][i];
                }
            }
        }
    }
    while (paid_count--) {
        count[LOCKPICK_RELEASES] += empty_cell(paid_cells[paid_count]);
    }
}

static void sheriff(void) {
    int highest = bribe_rule == NONE ? 0 : highest_standing(sheriff_offer, bribe_rule == FIXED ? bribe_price : 1);
    if (!highest) {
        int oldest = 1 << 30;
        for (int seat = 0; seat < players; seat++) {
            if (jailed[seat] && cell[seat][0] < oldest) {
                oldest = cell[seat][0];
            }
        }
        if (amnesty) {
            count[AMNESTY_RELEASES] += empty_cell(oldest);
        }
        return;
    }
    for (int seat = 0; seat < players; seat++) {
        if (!sheriff_offer[seat]) {
            continue;
        }
        if (sheriff_offer[seat] < highest && bribe_rule != FIXED) {
            if (bribe_rule == ALL_PAY) {
                cash[seat] -= sheriff_offer[seat];
                count[BRIBES_PAID] += sheriff_offer[seat];
            }
            continue;
        }
        int price = bribe_rule == FIXED ? bribe_price : highest;
        int day = cell[seat][0];
        if (bribe_rule == SECOND_PRICE) {
            price = 1;
            for (int other = 0; other < players; other++) {
                if (other != seat && sheriff_offer[other] > price) {
                    price = sheriff_offer[other];
                }
            }
        }
        while (jailed[seat] && cell[seat][0] == day && cash[seat] >= price) {
            cash[seat] -= price;
            count[BRIBES_PAID] += price;
            count[BRIBE_RELEASES]++;
            release(seat, 0);
        }
    }
}

static void play(void) {
    for (int seat = 0; seat < players; seat++) {
        cash[seat] = start_cash;
        gold[seat] = 0;
        gang[seat] = bandits;
        jailed[seat] = 0;
    }
    for (int day = 1; day <= days; day++) {
        int lockpick_offered = chance(lockpick_chance);
        int recruit_offered = chance(recruit_chance);
        int bandits_at[16] = {0};
        int owner[16];
        int police[16] = {0};
        int police_place[8];
        int bandit_place[64];
        int bandit_owner[64];
        int placed = 0;
        for (int seat = 0; seat < players; seat++) {
            sits_out[seat] = sit_out && jailed[seat] && !random_below(4);
            count[SIT_OUTS] += sits_out[seat];
            if (!sits_out[seat]) {
                for (int bandit = jailed[seat]; bandit < gang[seat]; bandit++) {
                    int place = random_below(places);
                    bandits_at[place]++;
                    owner[place] = seat;
                    bandit_place[placed] = place;
                    bandit_owner[placed++] = seat;
                }
            }
            police_place[seat] = random_below(places);
            police[police_place[seat]]++;
            sheriff_offer[seat] = jailed[seat] ? random_offer(seat) : 0;
            lockpick_offer[seat] = jailed[seat] && lockpick_offered ? random_offer(seat) : 0;
            recruit_offer[seat] = recruit_offered && gang[seat] < bandits_max ? random_offer(seat) : 0;
        }
        if (lockpick_offered && lockpick_timing == BEFORE_SIT_OUT) {
            lockpick();
        }
        for (int seat = 0; seat < players; seat++) {
            if (sits_out[seat] && jailed[seat]) {
                release(seat, 0);
                count[SIT_OUT_RELEASES]++;
            }
        }
        if (lockpick_offered && lockpick_timing == BEFORE_BRIBE) {
            lockpick();
        }
        sheriff();
        if (lockpick_offered && lockpick_timing == AFTER_BRIBE) {
            lockpick();
        }
        if (recruit_offered) {
            int highest = 0;
            int winner = -1;
            int tied = 0;
            for (int seat = 0; seat < players; seat++) {
                if (recruit_offer[seat] && recruit_offer[seat] <= cash[seat]) {
                    if (recruit_offer[seat] > highest) {
                        highest = recruit_offer[seat];
                        winner = seat;
                        tied = 1;
                    } else if (recruit_offer[seat] == highest && !random_below(++tied)) {
                        winner = seat;
                    }
                }
            }
            if (winner >= 0) {
                cash[winner] -= highest;
                gang[winner]++;
                count[RECRUITS]++;
            }
        }
        for (int trains_left = trains_min + random_below(trains_max - trains_min + 1); trains_left--;) {
            int upward = random_below(2);
            int cargo = cargo_min + random_below(cargo_max - cargo_min + 1);
            int golden = chance(gold_chance);
            int armour = chance(armoured_chance);
            int guards = chance(guarded_chance);
            int *purse = golden ? gold : cash;
            for (int stop = 0; stop < places; stop++) {
                int place = upward ? stop : places - 1 - stop;
                if (police[place]) {
                    if (reward_when == ARREST        ? bandits_at[place] < 1
                        : reward_when == LONE_BANDIT ? bandits_at[place] != 1
                                                     : 0) {
                        continue;
                    }
                    int reward = cargo * reward_percent / 100 / (reward_split ? police[place] : 1);
                    for (int seat = 0; seat < players; seat++) {
                        if (police_place[seat] == place) {
                            purse[seat] += reward;
                            count[REWARDS] += reward * (golden ? gold_value : 1);
                        }
                    }
                } else if (bandits_at[place] == 1) {
                    int seat = owner[place];
                    if (guards && (!armour || defence_order != ARMOUR_FIRST)) {
                        guards = 0;
                        bandits_at[place] = 0;
                        cell[seat][jailed[seat]++] = day;
                        count[GUARD_ARRESTS]++;
                        if (defence_order == TOGETHER) {
                            armour = 0;
                        }
                    } else if (armour) {
                        armour = 0;
                    } else {
                        purse[seat] += cargo;
                        bandits_at[place] = 0;
                        count[ROBBERIES]++;
                        break;
                    }
                }
            }
        }
        for (int bandit = 0; bandit < placed; bandit++) {
            if (police[bandit_place[bandit]]) {
                cell[bandit_owner[bandit]][jailed[bandit_owner[bandit]]++] = day;
                count[POLICE_ARRESTS]++;
            }
        }
    }
    count[LENGTH] = days;
    int highest = -1;
    int tied = 0;
    for (int seat = 0; seat < players; seat++) {
        int wealth = cash[seat] + gold_value * gold[seat];
        if (wealth > highest) {
            highest = wealth;
            tied = 0;
        }
        tied += wealth == highest;
    }
    for (int seat = 0; seat < players; seat++) {
        win_share[seat] = (cash[seat] + gold_value * gold[seat] == highest) / (double)tied;
    }
}

int main(int argc, char **argv) {
    argument_count = argc;
    arguments = argv;
#define READ_RULE(name, value) name = number_argument(#name, value)
    READ_RULE(players, 6);
    READ_RULE(places, 9);
    READ_RULE(bandits, 3);
    READ_RULE(bandits_max, 8);
    READ_RULE(days, 50);
    READ_RULE(start_cash, 20);
    READ_RULE(trains_min, 1);
    READ_RULE(trains_max, 3);
    READ_RULE(cargo_min, 10);
    READ_RULE(cargo_max, 50);
    READ_RULE(gold_value, 2);
    READ_RULE(reward_percent, 10);
    READ_RULE(reward_split, 0);
    READ_RULE(sit_out, 1);
    READ_RULE(bribe_price, 10);
    READ_RULE(amnesty, 1);
    READ_RULE(gold_chance, .3);
    READ_RULE(armoured_chance, .2);
    READ_RULE(guarded_chance, .2);
    READ_RULE(lockpick_chance, .1);
    READ_RULE(recruit_chance, .08);
    defence_order = CHOICE("defence_order", "armour_first", "guard_first", "together");
    reward_when = CHOICE("reward_when", "arrest", "lone_bandit", "always");
    bribe_rule = CHOICE("bribe_rule", "highest", "second_price", "all_pay", "fixed", "none");
    lockpick_timing = CHOICE("lockpick_timing", "before_bribe", "before_sit_out", "after_bribe");
    play_and_report(play, players,
                    (const char *[]){"length", "robberies", "police_arrests", "guard_arrests", "sit_outs",
                                     "sit_out_releases", "bribe_releases", "lockpick_releases", "amnesty_releases",
                                     "bribes_paid", "lockpick_paid", "rewards", "recruits", 0});
}
