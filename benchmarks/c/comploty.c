/* The game `comploty` under the `random` policy, in plain C. Arguments are `games=N`, `seed=N` and `rule=value`. */
#include "common.h"

enum {
    LENGTH,
    MELEES,
    MOVER_WINS,
    TORTURES,
    HARSH_TORTURES,
    RANSOMS,
    FEES,
    CELLS_BUILT,
    SEIZURES,
    MASSACRES,
    PLOTS,
    BANKRUPTCIES,
    ABILITIES
};
enum { BANK = -1, NOBODY = -1, POSITIONS = 24 };
enum { BY_COUNT, BY_VALUE, BY_DICE };
enum { NO_WINNER, MOVER, DEFENDER };

static int players, start_cash, lap_reward, hq_bonus, fee_percent, cell_price, cell_fee, cells_max, interest_percent,
    melee, melee_by, melee_full_tie, ability_strength, ransom, torture_min, torture_max, doubles_escape, harsh_rounds,
    harsh_factor, event_max, fact_check_fine, weapon_price, weapon_kinds, weapons_max, attacks, massacres,
    plot_departments, plot_gain, max_rounds;
static double activation_chance;

static int ring, sector_size;
static char field_kind[128];
static int position_at[128], price[POSITIONS], cheapest_first[POSITIONS], hq[4];

static int players_left;
static int owner[POSITIONS], cells[POSITIONS], mortgaged[POSITIONS];
static long cash[4];
static int in_game[4], field_of[4], captor[4], served[4], harsh[4], abilities[4];
static int weapons[4][16]; /* attack kinds, then defence kinds */

static int weapons_held(int seat, int sorts) {
    int held = 0;
    for (int weapon = 0; weapon < sorts; weapon++) {
        held += weapons[seat][weapon];
    }
    return held;
}

static int spend_random_weapon(int seat, int sorts) {
    int card = random_below(weapons_held(seat, sorts));
    int weapon = 0;
    while (card >= weapons[seat][weapon]) {
        card -= weapons[seat][weapon++];
    }
    weapons[seat][weapon]--;
    return weapon;
}

static int defends(int seat, int weapon) {
    if (!weapons[seat][weapon_kinds + weapon]) {
        return 0;
    }
    weapons[seat][weapon_kinds + weapon]--;
    return 1;
}

static int department_is_whole(int position) {
    int first = position / 3 * 3;
    return owner[first] == owner[first + 1] && owner[first] == owner[first + 2];
}

static int redemption_price(int position) {
    return price[position] / 2 + price[position] / 2 * interest_percent / 100;
}

static void auction(int position, int barred) {
    int highest = 0;
    int second = 0;
    int buyer = NOBODY;
    int tied = 0;
    for (int bidder = 0; bidder < players; bidder++) {
        if (in_game[bidder] && bidder != barred) {
            int bid = random_below((cash[bidder] < price[position] ? cash[bidder] : price[position]) + 1);
            if (bid > highest) {
                second = highest;
                highest = bid;
                buyer = bidder;
                tied = 1;
            } else if (bid) {
                if (bid > second) {
                    second = bid;
                }
                if (bid == highest && !random_below(++tied)) {
                    buyer = bidder;
                }
            }
        }
    }
    if (buyer != NOBODY) {
        owner[position] = buyer;
        cash[buyer] -= second ? second : 1;
    }
}

static void eliminate(int seat, int heir, int bankrupt) {
    in_game[seat] = 0;
    players_left--;
    for (int other = 0; other < players; other++) {
        if (captor[other] == seat) {
            captor[other] = NOBODY;
        }
    }
    int interest = 0;
    for (int position = 0; position < POSITIONS; position++) {
        if (owner[position] == seat) {
            owner[position] = heir;
            if (heir == BANK) {
                cells[position] = mortgaged[position] = 0;
                auction(position, NOBODY);
            } else if (bankrupt) {
                interest += price[position] / 2 * interest_percent / 100;
            }
        }
    }
    if (heir == BANK) {
        return;
    }
    cash[heir] += cash[seat];
    /* Only a massacre passes abilities on. */
    if (!bankrupt) {
        abilities[heir] += abilities[seat];
    }
    for (int weapon = 0; weapon < 2 * weapon_kinds; weapon++) {
        weapons[heir][weapon] += weapons[seat][weapon];
    }
    cash[heir] -= interest < cash[heir] ? interest : cash[heir];
}

static void pay(int seat, int creditor, int amount) {
    for (int i = 0; i < POSITIONS && cash[seat] < amount; i++) {
        int position = cheapest_first[i];
        while (owner[position] == seat && cells[position] && cash[seat] < amount) {
            cells[position]--;
            cash[seat] += cell_price / 2;
        }
    }
    for (int i = 0; i < POSITIONS && cash[seat] < amount; i++) {
        int position = cheapest_first[i];
        if (owner[position] == seat && !mortgaged[position]) {
            mortgaged[position] = 1;
            cash[seat] += price[position] / 2;
        }
    }
    if (cash[seat] < amount) {
        count[BANKRUPTCIES]++;
        eliminate(seat, creditor, 1);
        return;
    }
    cash[seat] -= amount;
    if (creditor != BANK) {
        cash[creditor] += amount;
    }
}

static void torture(int seat, int winner, int is_harsh) {
    captor[seat] = winner;
    served[seat] = 0;
    harsh[seat] = is_harsh;
    field_of[seat] = hq[winner];
    count[TORTURES]++;
    count[HARSH_TORTURES] += is_harsh;
}

static void buy_out(int seat, int amount) {
    int creditor = captor[seat];
    captor[seat] = NOBODY;
    count[RANSOMS] += amount;
    pay(seat, creditor, amount);
}

/* 1: the mover wins, -1: the mover loses, 0: no melee. */
static int fight(int seat, int rival) {
    int strength = ability_strength * (abilities[seat] - abilities[rival]);
    int value = 0;
    if (melee_by == BY_DICE) {
        do {
            int own_roll = random_below(6);
            strength = own_roll - random_below(6);
        } while (!strength);
        return strength > 0 ? 1 : -1;
    }
    for (int position = 0; position < POSITIONS; position++) {
        int side = (owner[position] == seat) - (owner[position] == rival);
        strength += side;
        value += side * price[position];
    }
    int first = melee_by ? value : strength;
    int second = melee_by ? strength : value;
    int lead = first ? first : second;
    return lead > 0 ? 1 : lead < 0 ? -1 : melee_full_tie == MOVER ? 1 : melee_full_tie == DEFENDER ? -1 : 0;
}

static void plot(int seat) {
    int departments = 0;
    for (int position = 0; position < POSITIONS; position += 3) {
        departments += owner[position] == seat || owner[position + 1] == seat || owner[position + 2] == seat;
    }
    if (departments < plot_departments || !abilities[seat] || weapons_held(seat, 2 * weapon_kinds) < 2) {
        return;
    }
    count[PLOTS]++;
    abilities[seat]--;
    spend_random_weapon(seat, 2 * weapon_kinds);
    spend_random_weapon(seat, 2 * weapon_kinds);
    for (int i = 1, weapon = random_below(weapon_kinds); i < players; i++) {
        int rival = (seat + i) % players;
        if (in_game[rival] && !defends(rival, weapon)) {
            pay(rival, seat, plot_gain);
        }
    }
}

static void move(int seat, int distance) {
    int steps_to_hq = hq[seat] - field_of[seat];
    if (steps_to_hq <= 0) {
        steps_to_hq += ring;
    }
    if (distance >= steps_to_hq) {
        cash[seat] += lap_reward;
    }
    int field = field_of[seat] + distance >= ring ? field_of[seat] + distance - ring : field_of[seat] + distance;
    int rival = NOBODY;
    int outcome = 0;
    int host = NOBODY;
    field_of[seat] = field;
    for (int other = 0; other < players; other++) {
        if (in_game[other] && hq[other] == field) {
            host = other;
        }
    }
    for (int i = 1; melee && i < players && rival == NOBODY; i++) {
        int other = seat + i >= players ? seat + i - players : seat + i;
        if (in_game[other] && captor[other] == NOBODY && field_of[other] == field) {
            rival = other;
        }
    }
    if (rival != NOBODY && (outcome = fight(seat, rival))) {
        count[MELEES]++;
        count[MOVER_WINS] += outcome > 0;
        if (outcome > 0) {
            torture(rival, seat, 0);
        } else {
            torture(seat, rival, host == rival);
        }
    }
    if (field_kind[field] == 'K') {
        int position = position_at[field];
        if (owner[position] == BANK) {
            if (outcome < 0) {
                return;
            }
            if (cash[seat] >= price[position] && random_below(4)) {
                cash[seat] -= price[position];
                owner[position] = seat;
            } else {
                auction(position, seat);
            }
        } else if (owner[position] != seat && !mortgaged[position]) {
            int fee = price[position] * fee_percent / 100 *
                      (cells[position]                 ? 2 + cell_fee * cells[position]
                       : department_is_whole(position) ? 2
                                                       : 1);
            count[FEES] += fee;
            pay(seat, owner[position], fee);
        }
    } else if (host == seat) {
        if (outcome > 0 || (!outcome && random_below(2))) {
            abilities[seat]++;
            count[ABILITIES]++;
        } else if (!outcome) {
            cash[seat] += hq_bonus;
        }
    } else if (host != NOBODY) {
        if (!outcome) {
            torture(seat, host, 0);
        } else if (rival != host) {
            count[RANSOMS] += ransom;
            pay(seat, host, ransom);
        }
    } else if (outcome >= 0) {
        if (field_kind[field] == 'E') {
            int sum = random_below(2 * event_max + 1) - event_max;
            if (sum >= 0) {
                cash[seat] += sum;
            } else {
                pay(seat, BANK, -sum);
            }
        } else if (field_kind[field] == 'F') {
            pay(seat, BANK, fact_check_fine);
        } else if (field_kind[field] == 'P') {
            plot(seat);
        } else if (field_kind[field] == 'A' && cash[seat] >= weapon_price &&
                   weapons_held(seat, 2 * weapon_kinds) < weapons_max && random_below(2)) {
            cash[seat] -= weapon_price;
            weapons[seat][random_below(2 * weapon_kinds)]++;
        }
    }
}

static void redeem_build_and_strike(int seat) {
    int options[POSITIONS];
    int option_count = 0;
    if (random_below(2)) {
        for (int position = 0; position < POSITIONS; position++) {
            if (owner[position] == seat && mortgaged[position] && cash[seat] >= redemption_price(position)) {
                options[option_count++] = position;
            }
        }
        if (option_count) {
            int position = options[random_below(option_count)];
            mortgaged[position] = 0;
            cash[seat] -= redemption_price(position);
        }
    }
    if (cash[seat] >= cell_price && random_below(2)) {
        option_count = 0;
        for (int position = 0; position < POSITIONS; position++) {
            if (owner[position] == seat && department_is_whole(position) && !mortgaged[position] &&
                cells[position] < cells_max) {
                options[option_count++] = position;
            }
        }
        if (option_count) {
            cells[options[random_below(option_count)]]++;
            cash[seat] -= cell_price;
            count[CELLS_BUILT]++;
        }
    }
    int attacks_held = weapons_held(seat, weapon_kinds);
    if (massacres && attacks_held >= 2 && !random_below(50)) {
        option_count = 0;
        for (int other = 0; other < players; other++) {
            if (in_game[other] && other != seat) {
                options[option_count++] = other;
            }
        }
        int other = options[random_below(option_count)];
        int first_weapon = spend_random_weapon(seat, weapon_kinds);
        int second_weapon = spend_random_weapon(seat, weapon_kinds);
        count[MASSACRES]++;
        if (chance(activation_chance) && chance(activation_chance) && !defends(other, first_weapon) &&
            !defends(other, second_weapon)) {
            eliminate(other, seat, 0);
        } else {
            eliminate(seat, BANK, 0);
        }
    } else if (attacks && attacks_held && !random_below(4)) {
        option_count = 0;
        for (int position = 0; position < POSITIONS; position++) {
            if (owner[position] != BANK && owner[position] != seat && !cells[position]) {
                options[option_count++] = position;
            }
        }
        if (!option_count) {
            return;
        }
        int position = options[random_below(option_count)];
        int weapon = spend_random_weapon(seat, weapon_kinds);
        if (chance(activation_chance) && !defends(owner[position], weapon)) {
            owner[position] = seat;
            count[SEIZURES]++;
        }
    }
}

static void turn(int seat) {
    if (captor[seat] != NOBODY) {
        if (harsh[seat]) {
            if (++served[seat] >= harsh_rounds) {
                buy_out(seat, harsh_factor * ransom);
            }
            return;
        }
        if (served[seat] >= torture_min) {
            if (cash[seat] >= ransom && random_below(2)) {
                buy_out(seat, ransom);
                goto free_turn;
            }
            int first_die = random_below(6);
            int second_die = random_below(6);
            if (doubles_escape && first_die == second_die) {
                captor[seat] = NOBODY;
                move(seat, first_die + second_die + 2);
                return;
            }
        }
        if (++served[seat] >= torture_max) {
            buy_out(seat, ransom);
        }
        return;
    }
free_turn:
    redeem_build_and_strike(seat);
    if (in_game[seat] && players_left > 1) {
        move(seat, 2 + random_below(6) + random_below(6));
    }
}

static void play(void) {
    for (int position = 0; position < POSITIONS; position++) {
        owner[position] = BANK;
        cells[position] = mortgaged[position] = 0;
    }
    for (int seat = 0; seat < players; seat++) {
        in_game[seat] = 1;
        field_of[seat] = hq[seat];
        cash[seat] = start_cash;
        captor[seat] = NOBODY;
        abilities[seat] = 0;
    }
    memset(weapons, 0, sizeof weapons);
    players_left = players;
    for (int round = 1; round <= max_rounds; round++) {
        count[LENGTH] = round;
        for (int seat = 0; seat < players; seat++) {
            if (in_game[seat]) {
                turn(seat);
            }
            if (players_left == 1) {
                for (int other = 0; other < players; other++) {
                    win_share[other] = in_game[other];
                }
                return;
            }
        }
    }
}

int main(int argc, char **argv) {
    argument_count = argc;
    arguments = argv;
#define READ_RULE(name, value) name = number_argument(#name, value)
    READ_RULE(players, 4);
    READ_RULE(start_cash, 1000);
    READ_RULE(lap_reward, 200);
    READ_RULE(hq_bonus, 200);
    READ_RULE(fee_percent, 50);
    READ_RULE(cell_price, 100);
    READ_RULE(cell_fee, 3);
    READ_RULE(cells_max, 4);
    READ_RULE(interest_percent, 20);
    READ_RULE(melee, 1);
    READ_RULE(ability_strength, 0);
    READ_RULE(ransom, 200);
    READ_RULE(torture_min, 1);
    READ_RULE(torture_max, 3);
    READ_RULE(doubles_escape, 1);
    READ_RULE(harsh_rounds, 2);
    READ_RULE(harsh_factor, 2);
    READ_RULE(event_max, 150);
    READ_RULE(fact_check_fine, 100);
    READ_RULE(weapon_price, 100);
    READ_RULE(weapon_kinds, 4);
    READ_RULE(weapons_max, 4);
    READ_RULE(activation_chance, .5);
    READ_RULE(attacks, 1);
    READ_RULE(massacres, 1);
    READ_RULE(plot_departments, 4);
    READ_RULE(plot_gain, 300);
    READ_RULE(max_rounds, 1000);
    melee_by = CHOICE("melee_by", "count", "value", "dice");
    melee_full_tie = CHOICE("melee_full_tie", "none", "mover", "defender");
    const char *sector = text_argument("sector", "HKEKKAKFKKP");
    char *list = (char *)text_argument("prices", "[100,380,140,340,180,300,220,260]");
    for (int position = 0; position < POSITIONS; position += 3) {
        price[position] = price[position + 1] = price[position + 2] = strtol(list + 1, &list, 10);
    }
    for (int position = 0; position < POSITIONS; position++) {
        int i = position;
        for (; i && price[cheapest_first[i - 1]] > price[position]; i--) {
            cheapest_first[i] = cheapest_first[i - 1];
        }
        cheapest_first[i] = position;
    }
    sector_size = strlen(sector);
    ring = 4 * sector_size;
    for (int field = 0, position = 0; field < ring; field++) {
        if ((field_kind[field] = sector[field % sector_size]) == 'K') {
            position_at[field] = position++;
        }
    }
    for (int seat = 0; seat < players; seat++) {
        hq[seat] = seat * 4 / players * sector_size;
    }
    play_and_report(play, players,
                    (const char *[]){"length", "melees", "mover_wins", "tortures", "harsh_tortures", "ransoms", "fees",
                                     "cells_built", "seizures", "massacres", "plots", "bankruptcies", "abilities", 0});
}
