#include "io/read/expression/calculator.h"

#ifdef HAVE_MUPARSER

#include "io/read/expression/functions.h"
#include "io/read/loaded.h"

#include <muParserDLL.h>
#include <stdio.h>

/* clang-format off */
#define MUPARSER_FUNCTIONS(X) \
    X(mupCreate) X(mupRelease) X(mupSetExpr) X(mupEval) X(mupError) X(mupGetErrorMsg) \
    X(mupDefineVar) X(mupDefineFun1) X(mupDefineFun2) X(mupDefineMultFun)
/* clang-format on */

typedef struct muparser_library {
    MUPARSER_FUNCTIONS(LOADED_MEMBER)
    bool is_loaded;
} muparser_library;

static muparser_library muparser;

static bool load(muparser_library *functions, failure *error) {
    if (functions->is_loaded)
        return true;
    void *library = loaded_open(MUPARSER_FOLDER MUPARSER_SONAME, MUPARSER_SONAME);
    functions->is_loaded = library MUPARSER_FUNCTIONS(LOADED_FIND);
    return functions->is_loaded ||
           fail_input(error, "expressions need the library that libmuparser-dev installs: %s",
                      dlerror());
}

static void define_functions(muParserHandle_t parser) {
    for (const function *each = known_functions; each->name; each++)
        if (each->of_one)
            muparser.mupDefineFun1(parser, each->name, each->of_one, false);
        else if (each->of_two)
            muparser.mupDefineFun2(parser, each->name, each->of_two, false);
        else
            muparser.mupDefineMultFun(parser, each->name, each->of_many, false);
}

bool calculator_create(const char *formula, double *inputs, size_t count, calculator **created,
                       failure *error) {
    if (!load(&muparser, error))
        return false;
    muParserHandle_t parser = *created = muparser.mupCreate(muBASETYPE_FLOAT);
    define_functions(parser);
    for (size_t i = 0; i < count; i++) {
        char name[32];
        snprintf(name, sizeof name, INPUT_NAME, i);
        muparser.mupDefineVar(parser, name, &inputs[i]);
    }
    muparser.mupSetExpr(parser, formula);
    muparser.mupEval(parser); /* the first run compiles it */
    return !muparser.mupError(parser) ||
           fail_input(error, "muparser has failed: %s", muparser.mupGetErrorMsg(parser));
}

void calculator_destroy(calculator *self) {
    if (self)
        muparser.mupRelease(self);
}

double calculator_run(calculator *self) {
    return muparser.mupEval(self);
}

#else

bool calculator_create(const char *formula, double *inputs, size_t count, calculator **created,
                       failure *error) {
    (void)formula, (void)inputs, (void)count, (void)created;
    return fail_feature(error, "expressions", "libmuparser-dev");
}

void calculator_destroy(calculator *self) {
    (void)self;
}

double calculator_run(calculator *self) {
    (void)self;
    return 0;
}

#endif
