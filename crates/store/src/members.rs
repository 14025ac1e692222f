//! Who is in a course.

use crate::columns::Named;
use crate::courses::{AS_USER, TEACHES};
use crate::credentials::insert_link;
use crate::database::{Tx, composed};
use crate::people::{BY_NAME, find_or_insert_user};
use crate::{Page, Person, Result, Role, Store, User};

/// Someone from a class list.
#[derive(Clone, Debug)]
pub struct Enrolled {
    pub user: User,
    /// The secret of a sign-in link, if the account is new.
    pub link: Option<String>,
}

/// Leaves the role of someone who is a member already.
pub(crate) async fn insert_member(tx: &mut Tx, course_id: i64, user_id: i64, role: Role) -> Result<()> {
    let insert = sqlx::query("INSERT INTO memberships VALUES ($1, $2, $3) ON CONFLICT DO NOTHING");
    insert.bind(course_id).bind(user_id).bind(Named(role)).execute(&mut **tx).await?;
    Ok(())
}

impl Store {
    /// A course's students or its teachers, by name.
    pub async fn members(&self, course_id: i64, role: Role, page: Page) -> Result<Vec<User>> {
        let query = sqlx::query_as(composed(format!(
            "SELECT u.* FROM memberships m JOIN users u ON u.id = m.user_id
             WHERE m.course_id = $1 AND m.role = $2 ORDER BY {BY_NAME} LIMIT $3 OFFSET $4"
        )));
        Ok(query
            .bind(course_id)
            .bind(Named(role))
            .bind(page.size)
            .bind(page.offset)
            .fetch_all(&self.readers)
            .await?)
    }

    /// As a student, unless the user is a member already.
    pub async fn enrol(&self, course_id: i64, user_id: i64) -> Result<()> {
        let mut tx = self.begin().await?;
        insert_member(&mut tx, course_id, user_id, Role::Student).await?;
        Ok(tx.commit().await?)
    }

    /// All or none. Accounts that exist are enrolled and otherwise left as they are.
    pub async fn enrol_all(&self, course_id: i64, people: &[Person]) -> Result<Vec<Enrolled>> {
        let mut tx = self.begin().await?;
        let mut enrolled = Vec::new();
        for person in people {
            let (user, is_new) = find_or_insert_user(&mut tx, person, Role::Student).await?;
            insert_member(&mut tx, course_id, user.id, Role::Student).await?;
            let link = if is_new { Some(insert_link(&mut tx, user.id).await?) } else { None };
            enrolled.push(Enrolled { user, link });
        }
        tx.commit().await?;
        Ok(enrolled)
    }

    /// `None` takes the user out of the course. Submissions stay.
    pub async fn set_membership(&self, course_id: i64, user_id: i64, role: Option<Role>) -> Result<()> {
        let mut tx = self.begin().await?;
        let leave = sqlx::query("DELETE FROM memberships WHERE course_id = $1 AND user_id = $2");
        leave.bind(course_id).bind(user_id).execute(&mut *tx).await?;
        if let Some(role) = role {
            insert_member(&mut tx, course_id, user_id, role).await?;
        }
        Ok(tx.commit().await?)
    }

    /// Whether the student has handed in work, and none of it for a course that the teacher teaches.
    pub async fn works_for_others(&self, teacher: &User, student_id: i64) -> Result<bool> {
        let query = sqlx::query(composed(format!(
            "SELECT s.id FROM submissions s WHERE s.user_id = $2 AND NOT EXISTS (
                 SELECT c.id FROM submissions own JOIN courses c ON c.id = own.course_id {AS_USER}
                 WHERE own.user_id = $2 AND {TEACHES}
             ) LIMIT 1"
        )));
        Ok(query.bind(teacher.id).bind(student_id).fetch_optional(&self.readers).await?.is_some())
    }

    /// Whether the student is in a course that the teacher teaches.
    pub async fn teaches_student(&self, teacher: &User, student_id: i64) -> Result<bool> {
        let query = sqlx::query(composed(format!(
            "SELECT c.id FROM memberships other JOIN courses c ON c.id = other.course_id {AS_USER}
             WHERE other.user_id = $2 AND c.removed = 0 AND {TEACHES} LIMIT 1"
        )));
        Ok(query.bind(teacher.id).bind(student_id).fetch_optional(&self.readers).await?.is_some())
    }
}
