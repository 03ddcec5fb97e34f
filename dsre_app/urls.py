from django.contrib import admin
from django.contrib.auth import views as auth
from django.urls import include, path
from django.views.generic import RedirectView

from dsre_app import outages, passwords
from dsre_app.api.token_page import token_page

handler500 = outages.server_error
urlpatterns = [
    path("health/", outages.health_check, name="health"),
    path("", include("annotation.judging.urls")),
    path("", include("annotation.reports.urls")),
    path("sign-in/", auth.LoginView.as_view(), name="login"),
    path("sign-out/", auth.LogoutView.as_view(), name="logout"),
    path("password/", passwords.Change.as_view(), name="password_change"),
    path("reset/<uidb64>/<token>/", passwords.Reset.as_view(), name="password_reset"),
    path("api/", include("dsre_app.api.urls")),
    path("api-token/", token_page, name="api_token"),
    # The admin's own page would check the old password any number of times.
    path("admin/password_change/", RedirectView.as_view(pattern_name="password_change")),
    path("admin/", admin.site.urls),
]
