#ifdef HAVE_GLX
int width = 1;
#endif
#ifdef HAVE_GL
int height = 1;
#endif
#ifdef HAVE_GL
int depth = 1;
#endif
