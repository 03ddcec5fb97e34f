from django.urls import path

from annotation.judging.views import desk, discussion, home

urlpatterns = [
    path("", home.home, name="home"),
    path("studies/<int:study_id>/desk/", desk.desk, name="desk"),
    path("studies/<int:study_id>/desk/<int:task_id>/", desk.answer, name="answer"),
    path("studies/<int:study_id>/inbox/", discussion.inbox, name="inbox"),
    path("studies/<int:study_id>/items/<int:task_id>/", discussion.thread, name="thread"),
    path("studies/<int:study_id>/items/<int:task_id>/<slug:action>/", discussion.act, name="act"),
]
