// A plugin for GCC 10, used only while the prelude is precompiled.
//
// GCC instantiates the templates that headers use at the end of each file, after a precompiled header
// was saved, which costs every submission 85 ms. The attribute `selloi_instantiate` does that work
// where it stands, as Clang's -fpch-instantiate-templates does.
//
// GCC's own headers for plugins need those of GMP, so the little that is needed is declared here.

struct attribute_spec {
    const char *name;
    int min_length, max_length;
    bool decl_required, type_required, function_type_required, affects_type_identity;
    void *(*handler)(void **, void *, void *, int, bool *);
    const void *exclude;
};

void register_attribute(const attribute_spec *);
void instantiate_pending_templates(int);
extern "C" void register_callback(const char *, int, void (*)(void *, void *), void *);

namespace {

constexpr int PLUGIN_ATTRIBUTES = 13;

void *instantiate(void **, void *, void *, int, bool *no_add_attrs) {
    *no_add_attrs = true;
    instantiate_pending_templates(0);
    return nullptr;
}

const attribute_spec attribute = {"selloi_instantiate", 0, 0, false, false, false, false, instantiate, nullptr};

} // namespace

extern "C" {

int plugin_is_GPL_compatible;

int plugin_init(void *, void *) {
    register_callback("instantiate", PLUGIN_ATTRIBUTES, [](void *, void *) { register_attribute(&attribute); }, nullptr);
    return 0;
}
}
