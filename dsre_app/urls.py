from django.contrib import admin
from django.contrib.auth import views as auth
from django.urls import include, path

from dsre_app.api.token_page import token_page

urlpatterns = [
    path("", include("annotation.judging.urls")),
    path("", include("annotation.reports.urls")),
    path("sign-in/", auth.LoginView.as_view(), name="login"),
    path("sign-out/", auth.LogoutView.as_view(), name="logout"),
    path("api/", include("dsre_app.api.urls")),
    path("api-token/", token_page, name="api_token"),
    path("admin/", admin.site.urls),
]
