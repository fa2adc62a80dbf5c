/* Windows' UISettings class, from which Qt takes the accent colour. Wine 8 lacks it, so no window would open.
   wine.py puts this into Wine's folder. It is no part of the bundle. */

static int query(void *self, void *interface, void **result) { *result = self; return 0; }
static int count(void *self) { return 1; }

static int colour(void *self, int kind, unsigned *result) {
    *result = kind == 0 ? 0xffffffff : kind == 1 ? 0x000000ff : 0xd77800ff; /* background, text, or an accent */
    return 0;
}
/* The methods of IUnknown and IInspectable, and then GetColorValue. */
static void *settings_methods[] = {query, count, count, 0, 0, 0, colour}, *settings = settings_methods;

static int activate(void *self, void **result) { *result = &settings; return 0; }
static void *factory_methods[] = {query, count, count, 0, 0, 0, activate}, *factory = factory_methods;

__declspec(dllexport) int DllGetActivationFactory(void *name, void **result) { *result = &factory; return 0; }
