/* The baseline for calls: what Ruby charges to reach a C method at all. */
#include <ruby.h>

static VALUE empty(int argc, VALUE *argv, VALUE self) { return self; }

void Init_empty_method(void) { rb_define_method(rb_define_class("EmptyMethod", rb_cObject), "empty", empty, -1); }
