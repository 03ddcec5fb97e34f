"""What the site is made of, and who may use it. None of it depends on where it runs."""

import os
from datetime import timedelta
from importlib.resources import files
from pathlib import Path

import django_stubs_ext
from django.utils.csp import CSP

from dsre_app.settings.services import HOME

django_stubs_ext.monkeypatch()  # Lets Django's classes take type parameters at run time.

_PACKAGE = Path(__file__).resolve().parents[1]

INSTALLED_APPS = [
    "dsre_app",
    "dsre_app.api",
    "annotation.reports",
    "annotation.judging",
    "modeling.experiments",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
    # For the API's docs page. DRF needs no entry, and is imported only when addresses are.
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "dsre_app.middleware.SignInRequired",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "dsre_app.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A checkout has them beside the package. A wheel has them inside, where APP_DIRS looks.
        "DIRS": [] if (_PACKAGE / "templates").is_dir() else [_PACKAGE.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

# The guideline's form has two fields for each of up to 1,000 relations.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5_000
STATIC_URL = "static/"
STATICFILES_DIRS = [("plotly", Path(str(files("plotly"))) / "package_data")]
WHITENOISE_USE_FINDERS = True  # So that there is no collectstatic step.

SESSION_ENGINE = "dsre_app.sessions"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "dsre_app.sessions.Accounts"]
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "home"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "UserAttributeSimilarity")
]
PASSWORD_RESET_TIMEOUT = 24 * 60 * 60

# By name and address together: by name, anyone could lock a user out, and by address a whole lab.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_CLIENT_IP_CALLABLE = "dsre_app.throttling.client_address"
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=10)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_LOCKOUT_TEMPLATE = "registration/locked.html"
AXES_ENABLE_RETRY_AFTER_HEADER = True
# It stores the rest of a failed form.
AXES_SENSITIVE_PARAMETERS = ["old_password", "new_password1", "new_password2", "next"]
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False

SECURE_CSP = {
    "default-src": [CSP.SELF],
    "style-src": [CSP.SELF, CSP.UNSAFE_INLINE],  # Plotly and the API's docs write their own.
    "img-src": [CSP.SELF, "data:", "blob:"],  # The docs' icons, and a chart that is being saved.
    "object-src": [CSP.NONE],
    "base-uri": [CSP.NONE],
    "form-action": [CSP.SELF],
    "frame-ancestors": [CSP.NONE],
}
# An invitation's address is its secret. With no referrer at all, forms would fail the CSRF check.
SECURE_REFERRER_POLICY = "strict-origin"

# The only folders that the site may name as models. The processes that train inherit it.
os.environ["DSRE_MODELS"] = str(
    Path(os.environ.get("DSRE_MODELS") or HOME / "models").expanduser().absolute()
)

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "dsre_app.api.access.BearerToken",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["dsre_app.api.access.ResearchersUnlessOpen"],
    "DEFAULT_PARSER_CLASSES": ["dsre_app.api.inputs.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "dsre_app.api.inputs.Negotiation",
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_SCHEMA_CLASS": "dsre_app.api.schema.Schema",
    "EXCEPTION_HANDLER": "dsre_app.api.errors.respond",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "DSRE",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "DESCRIPTION": "Calls from this page act as you. A script needs a [token](/api-token/).",
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAuthenticated"],
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "COMPONENT_SPLIT_REQUEST": True,  # Or a file would be described as its address.
    "PATH_CONVERTER_OVERRIDES": {"id": int},
    "POSTPROCESSING_HOOKS": [],  # Leaves each list of choices with its field.
}

TIME_ZONE = "UTC"
USE_I18N = False
