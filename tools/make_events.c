/* Prints a seeded table of made-up muon pairs, for the demo and for the examples in the docs.
 *
 *     make-events ROWS > events.csv
 *     make-events ROWS muons > muons.csv    each muon by itself, as the tutorial wants them
 */
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Masses and widths are in GeV. The rest of the rows form a smooth background. */
static const struct resonance {
    double share, mass, width;
} resonances[] = {{0.400, 91.188, 2.495}, {0.120, 3.097, 0},    {0.008, 3.686, 0},
                  {0.050, 9.460, 0},      {0.016, 10.023, 0},   {0.009, 10.355, 0},
                  {0.008, 1.019, 0.004},  {0.008, 0.783, 0.009}};

/* Between 0 and 1, and never either. */
static double uniform(uint64_t *state) {
    *state = *state * UINT64_C(6364136223846793005) + 1;
    return ((double)(*state >> 12) + 0.5) * 0x1p-52;
}

static double normal(uint64_t *state) {
    double radius = sqrt(-2 * log(uniform(state)));
    return radius * cos(2 * M_PI * uniform(state));
}

static double true_mass(uint64_t *state) {
    double choice = uniform(state);
    for (size_t i = 0; i < sizeof resonances / sizeof *resonances; i++) {
        choice -= resonances[i].share;
        if (choice < 0)
            return resonances[i].mass +
                   resonances[i].width / 2 * tan(0.99 * M_PI * (uniform(state) - 0.5));
    }
    return 7 * exp(1.25 * normal(state));
}

static void print_event(uint64_t *state) {
    double eta = 2.4 * (2 * uniform(state) - 1);
    eta *= 0.75 + 0.25 * uniform(state);
    double mass = true_mass(state);
    mass *= 1 + (0.008 + 0.004 * eta * eta) * normal(state);
    double pt = (4 + 0.42 * mass) * exp(0.3 * normal(state)) / cosh(0.5 * eta);
    double phi = M_PI * (2 * uniform(state) - 1);
    int charge = uniform(state) < 0.5 ? -1 : 1;
    printf("%.4f,%.3f,%.4f,%.4f,%d,%.3f\n", mass, pt, eta, phi, charge, 0.5 + uniform(state));
}

/* Back to back, at `eta` each way in the frame of the pair. The "data" have a poorer resolution
 * than the "simulation", and one isolation in fifty was not measured. */
static void print_muons(uint64_t *state) {
    bool is_data = uniform(state) < 0.4;
    /* Three days, with most rows in the evenings. */
    int second = (int)(86400 * (floor(3 * uniform(state)) + sqrt(uniform(state))));
    printf("2025-06-%02dT%02d:%02d:%02d,%s", 2 + second / 86400, second / 3600 % 24,
           second / 60 % 60, second % 60, is_data ? "data" : "simulation");

    bool is_background = uniform(state) < 0.3;
    double angle = 0.99 * M_PI * (uniform(state) - 0.5);
    double mass = is_background ? 50 - 30 * log(uniform(state))
                                : resonances->mass + resonances->width / 2 * tan(angle);
    double eta = 0.7 * normal(state), boost = 0.6 * normal(state), phi = M_PI * uniform(state);
    int charge = uniform(state) < 0.5 ? -1 : 1;
    for (int side = 0; side < 2; side++) {
        double error = (is_data ? 0.034 : 0.022) * normal(state);
        printf(",%.3f,%.4f,%.4f,%d", mass / 2 / cosh(eta) * (1 + error),
               boost + (side ? -eta : eta), phi - side * M_PI, charge);
        charge = is_background && uniform(state) < 0.4 ? charge : -charge;
    }
    double isolation = -(is_background ? 0.2 : 0.03) * log(uniform(state));
    printf(uniform(state) < 0.02 ? ",-999\n" : ",%.3f\n", isolation);
}

int main(int argc, char **argv) {
    bool by_muon = argc == 3 && strcmp(argv[2], "muons") == 0;
    long rows = argc == 2 + by_muon ? strtol(argv[1], NULL, 10) : 0;
    if (rows <= 0) {
        fputs("usage: make-events ROWS [muons]\n", stderr);
        return 2;
    }
    uint64_t state = UINT64_C(0x9E3779B97F4A7C15);
    puts(by_muon ? "time,sample,pt1,eta1,phi1,q1,pt2,eta2,phi2,q2,isolation"
                 : "mass,pt,eta,phi,charge,weight");
    for (long row = 0; row < rows; row++)
        (by_muon ? print_muons : print_event)(&state);
    return fflush(stdout) != 0 || ferror(stdout);
}
